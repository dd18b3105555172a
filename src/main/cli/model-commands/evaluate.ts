import type { Command } from 'commander';
import type { Evaluation } from '../../../contracts/model-jobs.ts';
import { InputError } from '../../../core/errors.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { absolute, collecting } from '../arguments.ts';
import { seenLines } from '../seen-lines.ts';
import { plural } from '../output.ts';
import { withProgress } from '../progress.ts';
import { scoreLines } from '../score-lines.ts';
import type { OpenSelection } from '../selection.ts';
import {
  addOnlineOptions,
  fitOptionsOf,
  modelCommand,
  onSelection,
  type ModelOptions,
  type OnlineFlags,
  type Outcome,
} from './model-command.ts';
import { addShardOption, runShard, type ShardFlags } from './sharding.ts';

interface Flags extends ModelOptions, OnlineFlags, ShardFlags {
  model?: string[];
}

export function registerEvaluate(program: Command): void {
  const command = modelCommand(program, 'evaluate <inputs...>', 'score models against labels').option(
    '--model <model>',
    'a model file or name; repeat to compare several (default: face68)',
    collecting(String),
  );
  addShardOption(addOnlineOptions(command))
    .option('--out <dir>', 'with --shard: the folder for the shards', absolute)
    .option('--overwrite', 'with --shard: replace this shard if it is there')
    .action(evaluate);
}

/** A library knows its models' training frames, which outlasts renaming and merging subjects. */
async function seenInLibrary({ within }: OpenSelection, model: string): Promise<string[]> {
  if (!within) return [];
  const services = await import('../services.ts');
  const { library, filter } = within;
  if (!services.hasModel(library, model)) return [];
  const { id } = await services.modelNamed(library, model);
  const { trainedOn } = services.seenSubjects(library, id, services.countBySubject(library, filter).keys());
  return trainedOn.map(({ name }) => name);
}

function evaluate(inputs: string[], flags: Flags): Promise<void> {
  const options = fitOptionsOf(flags);
  const names = flags.model ?? ['face68'];
  if (flags.out && !flags.shard) throw new InputError('--out is for --shard. Scores go to stdout.');
  return onSelection(inputs, flags, { labelled: true }, async (selection) => {
    const { source, input } = selection;
    const models = names.map((name) => ({ name, file: selection.model(name) }));
    if (flags.shard)
      return runShard(source, { command: 'evaluate', models, boxes: flags.boxes, options }, flags);
    const evaluation = await withProgress((watch) =>
      runJob('evaluate', { source, boxes: flags.boxes, models, options }, { ...watch, input }),
    );
    const inLibrary = new Map<string, string[]>();
    for (const name of names) inLibrary.set(name, await seenInLibrary(selection, name));
    return evaluationOutcome(evaluation, inLibrary);
  });
}

/** `inLibrary` has, for each model, the subjects that a library knows it was trained on. */
export function evaluationOutcome(evaluation: Evaluation, inLibrary = new Map<string, string[]>()): Outcome {
  const lines = scoreLines(
    'model',
    evaluation.results.map((scores) => ({ name: scores.model, scores })),
  );
  if (evaluation.adaptedOn)
    lines.push(`Not scored: ${plural(evaluation.adaptedOn, 'image')} that a model was adapted on.`);
  const seenSubjects: Evaluation['seenSubjects'] = [];
  for (const { model } of evaluation.results) {
    const trainedOn = inLibrary.get(model) ?? [];
    const byName = evaluation.seenSubjects.find((seen) => seen.model === model)?.subjects ?? [];
    const sameName = byName.filter((name) => !trainedOn.includes(name));
    const named = (subjects: string[]): { name: string }[] => subjects.map((name) => ({ name }));
    lines.push(...seenLines(model, { trainedOn: named(trainedOn), sameName: named(sameName) }));
    if (trainedOn.length + sameName.length > 0)
      seenSubjects.push({ model, subjects: [...trainedOn, ...sameName] });
  }
  return { data: { ...evaluation, seenSubjects }, lines };
}
