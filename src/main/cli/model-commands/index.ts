import type { Command } from 'commander';
import { registerAdapt } from './adapt.ts';
import { registerEvaluate } from './evaluate.ts';
import { registerExperiment } from './experiment.ts';
import { registerTrack } from './track.ts';
import { registerTrain } from './train.ts';
import { registerSynthesise } from './synthesise.ts';
import { registerReview } from './review.ts';

export function registerModelCommands(program: Command): void {
  for (const register of [
    registerTrain,
    registerTrack,
    registerAdapt,
    registerEvaluate,
    registerReview,
    registerSynthesise,
    registerExperiment,
  ])
    register(program);
}
