import type { Command } from 'commander';
import {
  trainOptions,
  type HeldOut,
  type StageReport,
  type TrainOptions,
} from '../../../contracts/models.ts';
import { blockNorms } from '../../../core/features/descriptor.ts';
import { missingViews } from '../../../core/models/aam/missing-views.ts';
import { heldOutLines } from '../../../core/records/held-out-splits.ts';
import type { ModelCard } from '../../../core/records/model-card.ts';
import { withoutSeen } from '../../../core/seen/seen-data.ts';
import { choice, integer } from '../../cli/arguments.ts';
import {
  addModelDestination,
  decimal,
  makeModel,
  modelCommand,
  onSelection,
  type ModelDestination,
  type ModelOptions,
} from '../../cli/model-command.ts';
import { plural } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { stageLine } from '../../cli/score-lines.ts';
import type { OpenSelection } from '../../cli/selection.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { jobFrames } from '../../store/frames.ts';
import { requireTrainingFrames } from './training-frames.ts';

export function registerTrainCommand(program: Command): void {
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
    .option('--all-splits', 'train on the test and validation splits too')
    .option('--terms <text>', "the training data's terms, kept in the model")
    .action(train);
}

function viewLines({ views = [] }: ModelCard): string[] {
  return views.map(({ from, to, faces }) => `Turns of ${from}° to ${to}°: ${plural(faces, 'face')}.`);
}

async function framesToTrainOn(
  selection: OpenSelection,
  options: TrainOptions,
): Promise<Pick<OpenSelection, 'source' | 'input'> & { heldOut?: HeldOut }> {
  if (!selection.within) return selection;
  const { library, filter } = selection.within;
  const { frameIds, heldOut } = requireTrainingFrames(library, filter, options);
  return { ...jobFrames(library, frameIds), heldOut };
}

function train(inputs: string[], flags: ModelOptions & ModelDestination): Promise<void> {
  const options = trainOptions.parse(flags);
  const { boxes } = flags;
  return onSelection(inputs, flags, { labelled: true }, async (selection) => {
    let heldOut: HeldOut = {};
    const made = await makeModel(selection, flags, {
      async toFile(out, overwrite) {
        const { source, input, ...frames } = await framesToTrainOn(selection, options);
        const written = await withProgress((watch) => {
          const onRows = (stages: StageReport[]): void => stages.map(stageLine).forEach(watch.note);
          return runJob(
            'train',
            { source, boxes, options: { ...options, terms: selection.terms(options.terms) }, out, overwrite },
            { ...watch, input, onRows },
          );
        });
        heldOut = frames.heldOut ?? written.heldOut;
        return { ...written, card: withoutSeen(written.card) };
      },
      async inLibrary({ library, filter }, name) {
        const report = await runTask(library, 'train', { name, filter, options, boxes });
        heldOut = report.heldOut;
        return report;
      },
    });
    const { scheme, preset, faces } = made.card;
    return {
      data: { ...made, heldOut },
      lines: [
        `Trained ${made.model} (${scheme}, ${preset}) on ${plural(faces, 'face')}.`,
        ...heldOutLines(heldOut),
        ...(options.views ? viewLines(made.card) : []),
        ...missingViews(made.card),
      ],
    };
  });
}
