import { personalisation } from '../features/personalise/routes.ts';
import { backups, conflicts, duplicates, filters, library } from '../features/curate/routes.ts';
import { filesRouter } from './files.ts';
import { datasets, frames, labels, subjects } from '../features/browse/routes.ts';
import { jobs, models, runs } from '../features/models/routes.ts';
import { editing } from '../features/annotate/routes.ts';
import { inspect } from '../features/inspect/routes.ts';
import { schemes } from '../features/schemes/routes.ts';
import { compare } from '../features/compare/routes.ts';
import { experiments } from '../features/experiment/routes.ts';
import { router } from './procedures.ts';
import { review } from '../features/review/routes.ts';
import { appearance } from '../features/inspect/appearance-routes.ts';
import { live } from '../features/live/routes.ts';
import { poses } from '../features/measures/routes.ts';

/** Mutations that take long start a job and answer at once with `{ jobId }`; `jobs.get` follows it. */
export const api = router({
  library,
  datasets,
  subjects,
  frames,
  labels,
  filters,
  duplicates,
  conflicts,
  backups,
  models,
  runs,
  compare,
  jobs,
  editing,
  personalisation,
  inspect,
  schemes,
  experiments,
  review,
  appearance,
  live,
  poses,
  files: filesRouter,
});

export type Api = typeof api;
