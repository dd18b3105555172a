import type { Command } from 'commander';
import { InputError } from '../../../core/errors.ts';
import { absolute } from '../../cli/arguments.ts';
import {
  addOnlineOptions,
  fitOptionsOf,
  foundLine,
  foundOutcome,
  modelCommand,
  onSelection,
  type ModelOptions,
  type OnlineFlags,
} from '../../cli/model-command.ts';
import { withProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { addShardOption, runShard, type ShardFlags } from '../shards/shard-option.ts';

interface Flags extends ModelOptions, OnlineFlags, ShardFlags {
  model: string;
}

export function registerTrackCommand(program: Command): void {
  const command = modelCommand(program, 'track <inputs...>', 'Find the landmarks in images or a video.')
    .option(
      '--out <dir|file.csv>',
      'Write .pts files into this folder, or one CSV file. With --library, the default is to keep a run.',
      absolute,
    )
    .option('--model <model>', 'Use this model, given as a file or a name.', 'face68')
    .option('--overwrite', 'Replace files that exist.');
  addShardOption(addOnlineOptions(command)).action(track);
}

function track(inputs: string[], flags: Flags): Promise<void> {
  const options = fitOptionsOf(flags);
  const { boxes, model, out, overwrite = false } = flags;
  return onSelection(inputs, flags, {}, async ({ source, input, within, model: modelFile }) => {
    if (flags.shard)
      return runShard(
        source,
        { command: 'track', models: [{ name: model, file: model }], boxes, options },
        flags,
      );
    if (out) {
      const params = { source, boxes, model: modelFile(model), options, out: { path: out, overwrite } };
      const result = await withProgress((watch) => runJob('track', params, { ...watch, input }));
      return foundOutcome(result, out);
    }
    if (!within) throw new InputError('Say where the landmarks go, with --out.');
    const { run, skipped, warning } = await runTask(within.library, 'track', {
      filter: within.filter,
      model,
      options,
      boxes,
    });
    return { data: { run, skipped, warning }, lines: [foundLine(run, `kept as run ${run.id}`)] };
  });
}
