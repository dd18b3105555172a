import type { Command } from 'commander';
import { poseMethods, type PoseMethod } from '../../../contracts/pose-job.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { absolute, addScanOptions, choice } from '../arguments.ts';
import { plural } from '../output.ts';
import { withProgress } from '../progress.ts';
import { addSelectionOptions } from '../selection.ts';
import { onSelection, type ModelOptions } from './model-command.ts';

interface Flags extends ModelOptions {
  out: string;
  method: PoseMethod;
  overwrite?: boolean;
}

export function registerPose(program: Command): void {
  const command = program
    .command('pose <inputs...>')
    .description('estimate the head pose in images or a video')
    .requiredOption('--out <file.csv>', 'the table to write, with a row for each image or frame', absolute)
    .option('--method <method>', "auto, or aam for the paper's pipeline", choice(poseMethods), 'auto')
    .option('--overwrite', 'replace a file that is there')
    .option('--json', 'print the result as JSON');
  addSelectionOptions(addScanOptions(command)).action(pose);
}

function pose(inputs: string[], flags: Flags): Promise<void> {
  const { method, out, overwrite = false } = flags;
  return onSelection(inputs, flags, {}, async ({ source, input }) => {
    const params = { source, method, out: { path: out, overwrite } };
    const result = await withProgress((watch) => runJob('pose', params, { ...watch, input }));
    const line = `Found a face in ${result.found} of ${plural(result.frames, 'frame')}; wrote ${out}.`;
    return { data: { ...result, out }, lines: [line] };
  });
}
