import type { Command } from 'commander';
import { InputError } from '../../../core/errors.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { absolute } from '../arguments.ts';
import { plural } from '../output.ts';
import { withProgress } from '../progress.ts';
import {
  addOnlineOptions,
  fitOptionsOf,
  modelCommand,
  onSelection,
  type ModelOptions,
  type OnlineFlags,
} from './model-command.ts';

interface Flags extends ModelOptions, OnlineFlags {
  model: string;
  out?: string;
  overwrite?: boolean;
}

export function registerTrack(program: Command): void {
  const command = modelCommand(program, 'track <inputs...>', 'find the landmarks in images or a video')
    .option(
      '--out <dir|file.csv>',
      'a folder for .pts files, or one CSV (with --library, the default is a run)',
      absolute,
    )
    .option('--model <model>', 'a model file or name', 'face68')
    .option('--overwrite', 'replace files that are there');
  addOnlineOptions(command).action(track);
}

function track(inputs: string[], flags: Flags): Promise<void> {
  const options = fitOptionsOf(flags);
  const { boxes, model, out, overwrite = false } = flags;
  const summary = ({ found, frames }: { found: number; frames: number }): string =>
    `Found a face in ${found} of ${plural(frames, 'frame')}`;
  return onSelection(inputs, flags, {}, async ({ source, input, within, model: modelFile }) => {
    if (out) {
      const params = { source, boxes, model: modelFile(model), options, out: { path: out, overwrite } };
      const result = await withProgress((watch) => runJob('track', params, { ...watch, input }));
      return { data: { ...result, out }, lines: [`${summary(result)}; wrote ${out}.`] };
    }
    if (!within) throw new InputError('Say where the landmarks go, with --out.');
    const { runTask } = await import('../services.ts');
    const { run, skipped, warning } = await runTask(within.library, 'track', {
      filter: within.filter,
      model,
      options,
      boxes,
    });
    return { data: { run, skipped, warning }, lines: [`${summary(run)}; kept as run ${run.id}.`] };
  });
}
