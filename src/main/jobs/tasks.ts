import { basename } from 'node:path';
import type { TaskKind, TaskRequest } from '../../contracts/library-tasks.ts';
import { checkTraining, trainModel } from '../features/train/train-model.ts';
import { datasetById } from '../library/datasets.ts';
import { importDropped } from '../library/drop.ts';
import { checkFrames, findDuplicates } from '../library/upkeep/duplicates.ts';
import { runExperiment } from '../library/experiments.ts';
import { exportCrops, exportLabels } from '../library/export.ts';
import { importDataset } from '../library/import.ts';
import { importResults } from '../library/imported-runs.ts';
import { adaptModel, checkAdaptation, checkPersonalising, personalise } from '../library/learning.ts';
import { modelName, pinnedModel } from '../library/models.ts';
import type { Library } from '../library/library.ts';
import { mergeLibrary } from '../library/upkeep/merge.ts';
import { trackSelection } from '../library/runs.ts';
import { buildSampleLab } from '../library/sample-lab.ts';
import { relinkDataset } from '../library/sources.ts';
import { subjectById } from '../library/subjects.ts';
import type { TaskContext } from '../library/task.ts';
import { synthesiseDataset } from '../library/synthesis.ts';
import { auditLabels, suggestNextFrames } from '../library/review.ts';
import { checkPersonalisingAll, compareModels, personaliseAll } from '../library/personalise-all.ts';
import { estimatePoses, exportPoses } from '../library/pose/estimate.ts';

export interface Task<Request, Result> {
  /** Jobs of one lane run one after another. Those of `cores` each use the whole processor; `drops` wait for neither. */
  lane: 'files' | 'cores' | 'drops';
  /** Refuses a request that could only fail, before the job has waited its turn. */
  check?: (request: Request, library: Library) => void;
  title: (request: Request, library: Library) => string;
  run: (library: Library, request: Request, context: TaskContext) => Promise<Result>;
}

export const tasks = {
  import: { lane: 'files', title: ({ name }) => `Import ${name}`, run: importDataset },
  drop: {
    lane: 'drops',
    title: ({ paths }) => `Find faces in ${paths.length > 1 ? `${paths.length} items` : basename(paths[0]!)}`,
    run: importDropped,
  },
  sampleLab: { lane: 'cores', title: () => 'Build the sample lab', run: buildSampleLab },
  relink: {
    lane: 'files',
    title: ({ datasetId }, library) => `Relink ${datasetById(library, datasetId).name}`,
    run: relinkDataset,
  },
  check: { lane: 'files', title: () => 'Check source files', run: checkFrames },
  duplicates: { lane: 'cores', title: () => 'Find duplicates', run: findDuplicates },
  merge: { lane: 'files', title: ({ path }) => `Merge ${basename(path)}`, run: mergeLibrary },
  export: { lane: 'files', title: ({ out }) => `Export ${basename(out)}`, run: exportLabels },
  crops: { lane: 'cores', title: ({ kind }) => `Export crops of ${kind}`, run: exportCrops },
  train: { lane: 'cores', check: checkTraining, title: ({ name }) => `Train ${name}`, run: trainModel },
  adapt: {
    lane: 'cores',
    check: checkAdaptation,
    title: ({ model, subjectId }, library) =>
      `Adapt ${modelName(library, model)} to ${subjectById(library, subjectId).name}`,
    run: adaptModel,
  },
  track: {
    lane: 'cores',
    title: ({ model }, library) => `Track with ${modelName(library, model)}`,
    run: trackSelection,
  },
  personalise: {
    lane: 'cores',
    check: checkPersonalising,
    title: ({ model, subjectId }, library) =>
      `Personalise ${modelName(library, model)} for ${subjectById(library, subjectId).name}`,
    run: personalise,
  },
  experiment: {
    lane: 'cores',
    title: ({ model }, library) => `Experiment with ${modelName(library, model)}`,
    run: runExperiment,
  },
  results: { lane: 'files', title: ({ name }) => `Import the results of ${name}`, run: importResults },
  synthesise: { lane: 'cores', title: ({ name }) => `Render ${name}`, run: synthesiseDataset },
  audit: { lane: 'cores', title: () => 'Audit labels', run: auditLabels },
  nextFrames: { lane: 'cores', title: () => 'Suggest frames to correct', run: suggestNextFrames },
  personaliseAll: {
    lane: 'cores',
    check: checkPersonalisingAll,
    title: ({ model }, library) => `Personalise ${modelName(library, model)} for every subject`,
    run: personaliseAll,
  },
  compareModels: {
    lane: 'cores',
    title: ({ model }, library) => `Compare ${modelName(library, model)}`,
    run: compareModels,
  },
  pose: { lane: 'cores', title: ({ method }) => `Estimate head pose with ${method}`, run: estimatePoses },
  poseExport: { lane: 'files', title: ({ out }) => `Export ${basename(out)}`, run: exportPoses },
} satisfies { [Kind in TaskKind]: Task<TaskRequest<Kind>, unknown> };

/** A job keeps its models by id, since they may be renamed while it waits, or before it is resumed. */
export function withPinnedModels<Request extends object>(library: Library, request: Request): Request {
  const pinned = Object.entries(request).flatMap(([key, value]) =>
    ['model', 'teacher', 'other'].includes(key) && typeof value === 'string'
      ? [[key, pinnedModel(library, value)]]
      : [],
  );
  return { ...request, ...Object.fromEntries(pinned) } as Request;
}

export type TaskResult<Kind extends TaskKind> = Awaited<ReturnType<(typeof tasks)[Kind]['run']>>;
