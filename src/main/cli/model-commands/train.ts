import type { Command } from 'commander';
import { trainOptions, type StageReport } from '../../../contracts/model-jobs.ts';
import { missingViews } from '../../../core/aam/missing-views.ts';
import { blockNorms } from '../../../core/features/descriptor.ts';
import type { ModelCard } from '../../../core/records/model-card.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { choice, integer } from '../arguments.ts';
import { plural } from '../output.ts';
import { withProgress } from '../progress.ts';
import { stageLine } from '../score-lines.ts';
import {
  addModelDestination,
  decimal,
  makeModel,
  modelCommand,
  onSelection,
  type ModelDestination,
  type ModelOptions,
} from './model-command.ts';

export function registerTrain(program: Command): void {
  const presetNames = trainOptions.shape.preset.unwrap().options;
  addModelDestination(modelCommand(program, 'train <inputs...>', 'train a model on labelled images'))
    .option('--scheme <scheme>', "the points to learn, such as face49 (default: the labels' own)")
    .option('--preset <preset>', `${presetNames.join(', ')} (default: accurate)`, choice(presetNames))
    .option('--views', 'one SDM for each view, from the front to the profile')
    .option('--seed <n>', 'one seed gives one model (default: 1)', integer)
    .option('--stages <K>', 'how many regressors', integer)
    .option('--starts <n>', 'Monte Carlo starts for each face', integer)
    .option('--ridge <r>', 'the penalty for each sample: λ = r × m', decimal)
    .option('--norm <norm>', `HOG's block norm: ${blockNorms.join(', ')}`, choice(blockNorms))
    .option('--no-mirror', 'do not train on mirror images')
    .option('--pca <n>', "regress on this many of the features' principal components", integer)
    .option('--elm <n>', 'add this many higher-order features, from a random hidden layer', integer)
    .option('--terms <text>', "the training data's terms, kept in the model")
    .action(train);
}

function viewLines({ views = [] }: ModelCard): string[] {
  return views.map(({ from, to, faces }) => `Turns of ${from}° to ${to}°: ${plural(faces, 'face')}.`);
}

function train(inputs: string[], flags: ModelOptions & ModelDestination): Promise<void> {
  const options = trainOptions.parse(flags);
  const { boxes } = flags;
  return onSelection(inputs, flags, { labelled: true }, async (selection) => {
    const { source, input } = selection;
    const made = await makeModel(selection, flags, {
      toFile: (out) =>
        withProgress((watch) => {
          const onRows = (stages: StageReport[]): void => stages.map(stageLine).forEach(watch.note);
          return runJob(
            'train',
            { source, boxes, options: { ...options, terms: selection.terms(options.terms) }, out },
            { ...watch, input, onRows },
          );
        }),
      inLibrary: (services, { library, filter }, name) =>
        services.runTask(library, 'train', { name, filter, options, boxes }),
    });
    const { scheme, preset, faces } = made.card;
    return {
      data: made,
      lines: [
        `Trained ${made.model} (${scheme}, ${preset}) on ${plural(faces, 'face')}.`,
        ...(options.views ? viewLines(made.card) : []),
        ...missingViews(made.card),
      ],
    };
  });
}
