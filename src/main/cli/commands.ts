import type { Command } from 'commander';
import { registerAdapt } from '../features/personalise/adapt-command.ts';
import { registerEvaluate } from '../features/compare/evaluate-command.ts';
import { registerExperiment } from '../features/experiment/command.ts';
import { registerTrack } from '../features/track/command.ts';
import { registerTrain } from '../features/train/command.ts';
import { registerSynthesise } from '../features/synthesis/command.ts';
import { registerReview } from '../features/review/command.ts';
import { registerPersonalise } from '../features/personalise/personalise-all-command.ts';
import { registerPose } from '../features/measures/command.ts';
import { registerGather } from '../features/shards/command.ts';

export function registerModelCommands(program: Command): void {
  for (const register of [
    registerTrain,
    registerTrack,
    registerAdapt,
    registerEvaluate,
    registerGather,
    registerPose,
    registerPersonalise,
    registerReview,
    registerSynthesise,
    registerExperiment,
  ])
    register(program);
}
