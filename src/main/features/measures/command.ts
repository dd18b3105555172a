import type { Command } from 'commander';
import { poseMethods, type PoseMethod } from '../../../contracts/pose-job.ts';
import { InputError } from '../../../core/errors.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { absolute, addScanOptions, choice } from '../../cli/arguments.ts';
import { plural } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { addSelectionOptions, type OpenSelection } from '../../cli/selection.ts';
import {
  foundLine,
  foundOutcome,
  onSelection,
  type ModelOptions,
  type Outcome,
} from '../../cli/model-command.ts';
import { addShardOption, runShard, type ShardFlags } from '../shards/shard-option.ts';

interface Flags extends ModelOptions, ShardFlags {
  method: PoseMethod;
  again?: boolean;
}

export function registerPose(program: Command): void {
  const command = program
    .command('pose <inputs...>')
    .description('estimate the head pose in images or a video; a library keeps it')
    .option('--out <file.csv>', 'the table to write, with a row for each image or frame', absolute)
    .option('--method <method>', "auto, or aam for the paper's pipeline", choice(poseMethods), 'auto')
    .option('--again', 'with --library: also the frames that have this pose already')
    .option('--overwrite', 'replace a file that is there')
    .option('--json', 'print the result as JSON');
  addSelectionOptions(addScanOptions(addShardOption(command))).action((inputs: string[], flags: Flags) =>
    onSelection(inputs, flags, {}, ({ within, source }) =>
      within ? inLibrary(within, flags) : onFiles(source, flags),
    ),
  );
}

async function onFiles(source: OpenSelection['source'], flags: Flags): Promise<Outcome> {
  const { method, out, again, overwrite = false } = flags;
  if (again) throw new InputError('--again replaces the poses in a library, so it needs --library.');
  if (flags.shard) return runShard(source, { command: 'pose', models: [], options: { method } }, flags);
  if (!out) throw new InputError('Say where the table goes, with --out.');
  const params = { source, method, out: { path: out, overwrite } };
  const result = await withProgress((watch) => runJob('pose', params, watch));
  return foundOutcome(result, out);
}

async function inLibrary(
  { library, filter }: NonNullable<OpenSelection['within']>,
  { method, out, again, overwrite }: Flags,
): Promise<Outcome> {
  const { runTask } = await import('../../cli/services.ts');
  const report = await runTask(library, 'pose', { filter, method, again });
  const { notes = [] } = out ? await runTask(library, 'poseExport', { filter, method, out, overwrite }) : {};
  const kept = `Kept the earlier pose of ${plural(report.kept, 'frame')}; --again replaces it.`;
  return {
    data: { ...report, out, notes },
    lines: [foundLine(report, out && `wrote ${out}`), ...(report.kept ? [kept] : []), ...notes],
  };
}
