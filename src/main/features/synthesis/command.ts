import { parse } from 'node:path';
import type { Command } from 'commander';
import {
  synthesisDefaults,
  synthesisOptions,
  type SynthesisOptions,
  type SynthesisResult,
} from '../../../contracts/synthesis.ts';
import type { TaskInput } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import { absolute, integer } from '../../cli/arguments.ts';
import { libraryCommand, onLibrary, print, type CommandOutput } from '../../cli/library-command.ts';
import { decimal } from '../../cli/model-command.ts';
import { plural, skippedLines } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { runJob } from '../../jobs/worker-process.ts';

interface Flags extends Partial<Omit<SynthesisOptions, 'yaws' | 'pitches' | 'rolls'>> {
  yaw?: number[];
  pitch?: number[];
  roll?: number[];
  out?: string;
  overwrite?: boolean;
  library?: string;
  name?: string;
  json?: boolean;
}

function degrees(text: string): number[] {
  return text.split(',').map(decimal);
}

function answer(result: SynthesisResult, ending: string): CommandOutput {
  const { images, meshes, lifted, subjects } = result;
  const source = `${meshes} ${meshes === 1 ? 'mesh' : 'meshes'} of ${plural(subjects, 'subject')}`;
  const fitted = lifted > 0 ? [`The landmarks of ${lifted} were lifted from a fit: check them.`] : [];
  return [
    result,
    [`Rendered ${plural(images, 'image')} from ${source}; ${ending}.`, ...fitted, ...skippedLines(result)],
  ];
}

async function synthesise(input: string, flags: Flags, command: Command): Promise<void> {
  const path = absolute(input);
  const { out, overwrite, name = `${parse(path).name}-rendered` } = flags;
  const options = synthesisOptions.parse({
    ...flags,
    yaws: flags.yaw,
    pitches: flags.pitch,
    rolls: flags.roll,
  });
  if (flags.library) {
    if (overwrite)
      throw new InputError('With --library, the pictures go into a new folder, so --overwrite has no use.');
    return onLibrary(
      async ({ library }) => {
        const report = await runTask(library, 'synthesise', { path, name, out, options });
        return answer(report, `imported as ${report.name}`);
      },
      { create: true },
    ).call(command);
  }
  if (flags.name) throw new InputError('--name names a dataset in a library, so it needs --library.');
  if (!out) throw new InputError('Say where the pictures go, with --out or --library.');
  const result = await withProgress((watch) =>
    runJob('synthesise', { path, out, overwrite, options }, watch),
  );
  print(command.opts(), answer(result, `wrote ${out}`));
}

export function registerSynthesiseCommand(program: Command): void {
  const { yaws, pitches, copies, size, seed } = synthesisDefaults;
  program
    .command('synthesise <input>')
    .alias('synthesize')
    .description('render a textured mesh, or a folder of them, as labelled pictures at many angles')
    .option('--out <dir>', 'the folder to write', absolute)
    .option('--overwrite', 'replace files that are there')
    .option('--library <dir>', 'import the pictures into this library', absolute)
    .option('--name <name>', "with --library: the new dataset's name")
    .option(
      '--yaw <list>',
      `degrees; positive turns toward the image's left (default: ${yaws.join()})`,
      degrees,
    )
    .option('--pitch <list>', `degrees; positive looks up (default: ${pitches.join()})`, degrees)
    .option('--roll <list>', 'degrees; positive is clockwise (default: 0)', degrees)
    .option('--copies <n>', `pictures of each pose (default: ${copies})`, integer)
    .option('--size <pixels>', `the side of a picture (default: ${size})`, integer)
    .option('--sample <n>', 'render only this many meshes, drawn at random', integer)
    .option('--seed <n>', `draws the light, backgrounds and sample (default: ${seed})`, integer)
    .option('--plain', 'even light, a grey background and fixed framing')
    .option('--lift', 'lift 68 points from a fit, even for a mesh that has landmarks')
    .option('--json', 'print the result as JSON')
    .action(synthesise);
}

export function registerSampleCommand(program: Command): void {
  libraryCommand(
    program,
    'sample',
    'build a sample lab of invented people, with a personal model and three runs',
  )
    .option('--subjects <n>', 'how many people', integer)
    .option('--clips <n>', 'clips of each', integer)
    .option('--frames <n>', 'frames in a clip', integer)
    .option('--seed <n>', 'draws the people', integer)
    .action(
      onLibrary<TaskInput<'sampleLab'>>(
        async ({ library, options }) => {
          const report = await runTask(library, 'sampleLab', options);
          const runs = report.runIds.join(', ');
          return [
            report,
            [`Made the synthetic dataset ${report.name}, the model "${report.model}" and runs ${runs}.`],
          ];
        },
        { create: true },
      ),
    );
}
