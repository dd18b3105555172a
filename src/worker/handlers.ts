import type { JobName } from '../contracts/protocol.ts';
import type { Handler } from './job-context.ts';

/** Loaded on demand: a scan should not wait for the image decoders, nor a thumbnail for the kernels. */
export const handlers: { [Name in JobName]: () => Promise<Handler<Name>> } = {
  scan: async () => (await import('./jobs/scan.ts')).scan,
  export: async () => (await import('./jobs/export.ts')).exportLabels,
  readTable: async () => (await import('./jobs/read-table.ts')).readTable,
  picture: async () => (await import('./jobs/picture.ts')).picture,
  fingerprint: async () => (await import('./jobs/fingerprint.ts')).fingerprint,
  crops: async () => (await import('./jobs/crops.ts')).crops,
  train: async () => (await import('./jobs/train.ts')).train,
  adapt: async () => (await import('./jobs/adapt.ts')).adapt,
  track: async () => (await import('./jobs/track.ts')).track,
  evaluate: async () => (await import('./jobs/evaluate.ts')).evaluate,
  describeModel: async () => (await import('./jobs/describe-model.ts')).describeModel,
  sampleLab: async () => (await import('./jobs/sample-lab.ts')).sampleLab,
  experiment: async () => (await import('./jobs/experiment.ts')).experiment,
  suggest: async () => (await import('./jobs/suggest.ts')).suggest,
  inspect: async () => (await import('./jobs/inspect.ts')).inspect,
  report: async () => (await import('./experiment/report-job.ts')).report,
  preview: async () => (await import('./jobs/preview.ts')).preview,
  matchResults: async () => (await import('./jobs/match-results.ts')).matchResults,
  teach: async () => (await import('./jobs/teach.ts')).teach,
  wholeModel: async () => (await import('./jobs/whole-model.ts')).wholeModel,
  synthesise: async () => (await import('./jobs/synthesise.ts')).synthesise,
  audit: async () => (await import('./jobs/audit.ts')).audit,
  nextFrames: async () => (await import('./jobs/next-frames.ts')).nextFrames,
  judge: async () => (await import('./jobs/judge.ts')).judge,
  showAppearance: async () => (await import('./jobs/show-appearance.ts')).showAppearance,
  pose: async () => (await import('./jobs/pose.ts')).pose,
  live: async () => (await import('./jobs/live.ts')).live,
  writePoses: async () => (await import('./jobs/write-poses.ts')).writePoses,
};
