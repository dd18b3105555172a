import type { Command } from 'commander';
import { DEFAULT_MODEL, type Evaluation } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { footnotes } from '../../../core/report/report.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, collecting } from '../../cli/arguments.ts';
import {
  addOnlineOptions,
  fitOptionsOf,
  modelCommand,
  onSelection,
  type ModelOptions,
  type OnlineFlags,
  type OpenSelection,
  type Outcome,
} from '../../cli/model-command.ts';
import { runJobWithProgress, withProgress } from '../../cli/progress.ts';
import { includeSeenOption, scoreLines } from '../../cli/score-lines.ts';
import { filterText } from '../../store/filter-text.ts';
import { selectIds } from '../../store/selection.ts';
import { hasModel, modelNamed } from '../models/models.ts';
import { frameChecker, recogniseUnrecorded } from '../seen/picture-keys.ts';
import { addShardOption, runShard, type ShardFlags } from '../shards/shard-option.ts';

interface Flags extends ModelOptions, OnlineFlags, ShardFlags {
  model?: string[];
  includeSeen?: boolean;
}

export function registerEvaluateCommand(program: Command): void {
  const command = modelCommand(program, 'evaluate <inputs...>', 'Score models against labels.').option(
    '--model <model>',
    `A model file or name. Repeat it to compare several (default: ${DEFAULT_MODEL}).`,
    collecting(String),
  );
  addShardOption(addOnlineOptions(command.option(...includeSeenOption)))
    .option('--out <dir>', 'With --shard, the folder for the shards.', absolute)
    .option('--overwrite', 'With --shard, replace this shard if it exists.')
    .action(evaluate);
}

/** A library's frames with what its models know of them, and its filter in words. */
async function fromLibrary(
  { within, input = [] }: OpenSelection,
  names: string[],
): Promise<Pick<OpenSelection, 'input'> & { filter?: string }> {
  if (!within) return {};
  const { library, filter } = within;
  const idOf = async (name: string): Promise<number | null> =>
    hasModel(library, name) ? (await modelNamed(library, name)).id : null;
  const ids = await Promise.all(names.map(idOf));
  await withProgress((watch) => recogniseUnrecorded(library, ids, () => selectIds(library, filter), watch));
  const checked = frameChecker(library, ids);
  return {
    input: Iterator.from(input).map((frames) => frames.map(checked)),
    filter: filterText(library, { ...filter, labelled: undefined }),
  };
}

function evaluate(inputs: string[], flags: Flags): Promise<void> {
  const options = fitOptionsOf(flags);
  const names = flags.model ?? [DEFAULT_MODEL];
  if (flags.out && !flags.shard) throw new InputError('--out is for --shard. Scores go to stdout.');
  return onSelection(inputs, flags, { labelled: true }, async (selection) => {
    const { source } = selection;
    const models = names.map((name) => ({ name, file: selection.model(name) }));
    const work = { models, boxes: flags.boxes, options, includeSeen: flags.includeSeen };
    if (flags.shard) return runShard(source, { command: 'evaluate', ...work }, flags);
    const { input, filter } = await fromLibrary(selection, names);
    const evaluation = await runJobWithProgress('evaluate', { source, ...work }, { input });
    return evaluationOutcome(evaluation, filter);
  });
}

export function evaluationOutcome(evaluation: Evaluation, filter?: string): Outcome {
  const { results, adaptedOn, warnings } = evaluation;
  const lines = [
    ...scoreLines(
      'model',
      results.map((scores) => ({ name: scores.model, scores })),
    ),
    ...(adaptedOn ? [`Not scored: ${plural(adaptedOn, 'image')} that a model was adapted on.`] : []),
    ...footnotes({ filter, notes: warnings }),
  ];
  return { data: { ...evaluation, filter }, lines };
}
