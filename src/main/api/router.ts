import { editing, labels } from '../features/annotate/routes.ts';
import { backups } from '../features/backup/routes.ts';
import { browseRoutes } from '../features/browse/routes.ts';
import { compare } from '../features/compare/routes.ts';
import { curateRoutes } from '../features/curate/routes.ts';
import { duplicates } from '../features/duplicates/routes.ts';
import { experiments } from '../features/experiment/routes.ts';
import { exportRoutes } from '../features/export/routes.ts';
import { importRoutes } from '../features/import/routes.ts';
import { appearance, inspect } from '../features/inspect/routes.ts';
import { live } from '../features/live/routes.ts';
import { measures, poses } from '../features/measures/routes.ts';
import { mergeRoutes } from '../features/merge/routes.ts';
import { modelRoutes } from '../features/models/routes.ts';
import { personaliseRoutes } from '../features/personalise/routes.ts';
import { removeRoutes } from '../features/remove/routes.ts';
import { review } from '../features/review/routes.ts';
import { schemes } from '../features/schemes/routes.ts';
import { seenRoutes } from '../features/seen/routes.ts';
import { sourceRoutes } from '../features/sources/routes.ts';
import { synthesisRoutes } from '../features/synthesis/routes.ts';
import { runs } from '../features/track/routes.ts';
import { trainRoutes } from '../features/train/routes.ts';
import { jobs } from '../jobs/routes.ts';
import { filesRouter } from './files.ts';
import { router } from './procedures.ts';

/** The paths are grouped by what they act on, so several features may add to one group. */
export const api = router({
  library: { ...browseRoutes.library, ...mergeRoutes.library },
  datasets: {
    ...browseRoutes.datasets,
    ...importRoutes.datasets,
    ...synthesisRoutes.datasets,
    ...sourceRoutes.datasets,
    ...curateRoutes.datasets,
    ...removeRoutes.datasets,
  },
  subjects: { ...browseRoutes.subjects, ...curateRoutes.subjects, ...removeRoutes.subjects },
  frames: { ...browseRoutes.frames, ...curateRoutes.frames, ...sourceRoutes.frames, ...exportRoutes.frames },
  labels,
  filters: curateRoutes.filters,
  duplicates,
  conflicts: mergeRoutes.conflicts,
  backups,
  models: { ...modelRoutes.models, ...trainRoutes.models, ...personaliseRoutes.models, ...seenRoutes.models },
  runs,
  compare,
  jobs,
  editing,
  personalisation: personaliseRoutes.personalisation,
  inspect,
  schemes,
  experiments,
  review,
  appearance,
  live,
  measures,
  poses,
  files: filesRouter,
});

export type Api = typeof api;
