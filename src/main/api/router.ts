import { personalisation } from '../features/personalise/routes.ts';
import { backups, conflicts, duplicates, filters, library } from './curation-routes.ts';
import { filesRouter } from './files.ts';
import { datasets, frames, labels, subjects } from './frame-routes.ts';
import { jobs, models, runs } from './model-routes.ts';
import { editing } from './editing-routes.ts';
import { inspect } from './inspect-routes.ts';
import { schemes } from './scheme-routes.ts';
import { compare } from './compare-routes.ts';
import { experiments } from './experiments.ts';
import { router } from './procedures.ts';
import { review } from './review-routes.ts';
import { appearance } from './appearance-routes.ts';
import { live } from './live-routes.ts';
import { poses } from './pose-routes.ts';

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
