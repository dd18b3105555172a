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
import { plural } from '../../../core/wording.ts';
import { absolute, decimal, integer } from '../../cli/arguments.ts';
import { libraryCommand, withLibrary } from '../../cli/library-command.ts';
import { print, skippedLines, type CommandOutput } from '../../cli/output.ts';
import { runJobWithProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';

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

function synthesisOutput(result: SynthesisResult, ending: string): CommandOutput {
  const { images, meshes, lifted, subjects } = result;
  const source = `${plural(meshes, 'mesh')} of ${plural(subjects, 'subject')}`;
  return [
    result,
    `Rendered ${plural(images, 'image')} from ${source}; ${ending}.`,
    lifted > 0 && `The landmarks of ${lifted} were projected from a fit, so check them.`,
    skippedLines(result),
  ];
}

async function synthesise(input: string, flags: Flags): Promise<void> {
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
    return withLibrary(flags.library, { create: true }, async (library) => {
      const report = await runTask(library, 'synthesise', { path, name, out, options });
      print(flags, synthesisOutput(report, `imported as ${report.name}`));
    });
  }
  if (flags.name) throw new InputError('--name names a dataset in a library, so it needs --library.');
  if (!out) throw new InputError('Say where the pictures go, with --out or --library.');
  const result = await runJobWithProgress('synthesise', { path, out, overwrite, options });
  print(flags, synthesisOutput(result, `wrote ${out}`));
}

export function registerSynthesiseCommand(program: Command): void {
  const { yaws, pitches, copies, size, seed } = synthesisDefaults;
  program
    .command('synthesise <input>')
    .alias('synthesize')
    .description('Render a textured 3D mesh, or a folder of them, as labelled pictures at many angles.')
    .option('--out <dir>', 'Write the pictures into this folder.', absolute)
    .option('--overwrite', 'Replace files that exist.')
    .option('--library <dir>', 'Import the pictures into this library.', absolute)
    .option('--name <name>', 'With --library, give the new dataset this name.')
    .option(
      '--yaw <list>',
      `Turn the head by these degrees. Positive is toward the image's left. (default: ${yaws.join()})`,
      degrees,
    )
    .option(
      '--pitch <list>',
      `Raise the head by these degrees. Positive looks up. (default: ${pitches.join()})`,
      degrees,
    )
    .option('--roll <list>', 'Tilt the head by these degrees. Positive is clockwise. (default: 0)', degrees)
    .option('--copies <n>', `Render this many pictures of each pose. (default: ${copies})`, integer)
    .option('--size <pixels>', `Make each picture this wide and high. (default: ${size})`, integer)
    .option('--sample <n>', 'Render only this many meshes, drawn at random.', integer)
    .option(
      '--seed <n>',
      `Set the random seed for the light, the backgrounds and the sample. (default: ${seed})`,
      integer,
    )
    .option('--plain', 'Use even light, a grey background and fixed framing.')
    .option('--lift', 'Fit 68 points and project them onto the mesh, even if it has landmarks.')
    .option('--json', 'Print the result as JSON.')
    .action(synthesise);
}

export function registerSampleCommand(program: Command): void {
  libraryCommand(program, 'sample')
    .description('Build a sample lab of invented people, with a personal model and three runs.')
    .option('--subjects <n>', 'Invent this many people.', integer)
    .option('--clips <n>', 'Make this many clips of each person.', integer)
    .option('--frames <n>', 'Make this many frames in each clip.', integer)
    .option('--seed <n>', 'Set the random seed. The same seed gives the same people.', integer)
    .run<TaskInput<'sampleLab'>>(
      async ({ library, options }) => {
        const report = await runTask(library, 'sampleLab', options);
        const runs = report.runIds.join(', ');
        return [
          report,
          `Made the synthetic dataset ${report.name}, the model "${report.model}" and runs ${runs}.`,
        ];
      },
      { create: true },
    );
}
