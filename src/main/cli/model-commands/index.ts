import type { Command } from 'commander';
import { registerAdapt } from './adapt.ts';
import { registerEvaluate } from './evaluate.ts';
import { registerExperiment } from './experiment.ts';
import { registerTrack } from './track.ts';
import { registerTrain } from './train.ts';
import { registerSynthesise } from './synthesise.ts';
import { registerReview } from './review.ts';
import { registerPersonalise } from './personalise.ts';
import { registerPose } from './pose.ts';
import { registerGather } from './gather.ts';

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
