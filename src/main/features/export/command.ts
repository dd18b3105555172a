import { existsSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import {
  CAMERA_HELP,
  exportFormats,
  eyeAlignments,
  parseCameraMatrix,
  type CropParams,
} from '../../../contracts/export.ts';
import { DEFAULT_MODEL, wantedFaces } from '../../../contracts/models.ts';
import type { TaskInput } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import type { Camera } from '../../../core/measures/eyes/normalised-eye.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, addScanOptions, choice, integer, scanOptionsOf } from '../../cli/arguments.ts';
import { filterFromOptions } from '../../cli/filter-options.ts';
import { libraryCommand, withLibrary, type LibraryCommand } from '../../cli/library-command.ts';
import { onSelection, type ModelOptions } from '../../cli/model-command.ts';
import { print, skippedLines, type CommandOutput } from '../../cli/output.ts';
import { runJobWithProgress } from '../../cli/progress.ts';
import { runTask } from '../../cli/run-task.ts';
import { findDataset } from '../../store/datasets.ts';
import { Library } from '../../store/library.ts';
import { databaseFile } from '../../store/paths.ts';
import type { ExportReport } from './export.ts';

type ExportOptions = TaskInput<'export'> & { run?: number };
type CropFlags = Omit<CropParams, 'source' | 'tracking'> &
  ModelOptions &
  Partial<Omit<NonNullable<CropParams['tracking']>, 'anew'>> & { library: string; run?: number };

export function withFormatOptions(command: LibraryCommand): LibraryCommand {
  return command
    .requiredOption(
      '--format <format>',
      `Write one of these formats: ${exportFormats.join(', ')}.`,
      choice(exportFormats),
    )
    .option('--pictures', 'Copy the pictures and video frames too, into a folder.');
}

function exportCommand(program: Command, usage: string): LibraryCommand {
  return libraryCommand(program, usage)
    .filters()
    .requiredOption('--out <path>', 'Write to this file or folder.', absolute)
    .option('--run <id>', "Use this run's predictions in place of the labels.", integer)
    .option('--overwrite', 'Replace files that exist.');
}

function summary({ faces, frames }: { faces: number; frames: number }, out: string): string {
  return `Wrote ${plural(faces, 'face')} of ${plural(frames, 'frame')} to ${out}.`;
}

export function exportLines(report: ExportReport, out: string): CommandOutput {
  return [report, summary(report, out), report.notes, skippedLines(report)];
}

function cameraMatrix(text: string): Camera {
  const camera = parseCameraMatrix(text);
  if (!camera) throw new InvalidArgumentError(CAMERA_HELP);
  return camera;
}

/** Without --library, a name means a dataset of the default library if it has one, and otherwise a file or a folder. */
function namesDataset(dir: string, names: string[]): boolean {
  if (!existsSync(databaseFile(dir))) return false;
  using library = new Library(dir, { create: false });
  return names.some((name) => findDataset(library, name) ?? !existsSync(name));
}

async function crops(names: string[], flags: CropFlags, command: Command): Promise<void> {
  const { kind, size, align, camera, out, overwrite, model, faces, run } = flags;
  if (kind !== 'eyes' && (align ?? camera)) throw new InputError('--align and --camera need --kind eyes.');
  const params = { kind, size, align, camera, out, overwrite };
  if (
    command.getOptionValueSource('library') !== 'default' ||
    run !== undefined ||
    namesDataset(flags.library, names)
  ) {
    if ([model, faces, ...Object.values(scanOptionsOf(flags))].some((flag) => flag !== undefined))
      throw new InputError(
        '--model, --faces, --origin, --frame-offset and --pattern are for files. In a library, track first and give --run.',
      );
    return withLibrary(flags.library, { create: false }, async (library) => {
      const filter = filterFromOptions(library, names, flags);
      print(flags, exportLines(await runTask(library, 'crops', { ...params, filter, runId: run }), out));
    });
  }
  return onSelection(names, { ...flags, library: undefined }, {}, async ({ source }) => {
    const tracking = {
      model: model ?? DEFAULT_MODEL,
      faces: faces ?? 'largest',
      anew: Boolean(model ?? faces),
    };
    const result = await runJobWithProgress('crops', { ...params, source, tracking });
    return { data: { ...result }, lines: [summary(result, out), result.notes] };
  });
}

export function registerExportCommands(program: Command): void {
  withFormatOptions(exportCommand(program, 'export <datasets...>'))
    .description("Write labels, or a run's predictions, in a format that other tools read.")
    .option('--no-details', 'Leave out reviewers, tags, groups and metadata.')
    .run<ExportOptions, [string[]]>(async ({ library, options, filter }, names) =>
      exportLines(
        await runTask(library, 'export', { ...options, filter: filter(names), runId: options.run }),
        options.out,
      ),
    );

  addScanOptions(exportCommand(program, 'crops <inputs...>'))
    .description('Write aligned crops of the faces, or normalised crops of the eyes, from datasets or files.')
    .option('--kind <kind>', 'Crop the faces or the eyes.', choice(['faces', 'eyes']), 'faces')
    .option('--size <pixels>', 'Make each crop this wide.', integer)
    .option(
      '--align <by>',
      "Align eyes by the head's pose, or by their corners. (default: pose)",
      choice(eyeAlignments),
    )
    .option('--camera <fx,fy,cx,cy>', `Correct the eyes for perspective. ${CAMERA_HELP}`, cameraMatrix)
    .option('--model <model>', `Track files that have no labels with this model. (default: ${DEFAULT_MODEL})`)
    .option(
      '--faces <which>',
      'Use "all" to track everyone in those files. (default: largest)',
      choice(wantedFaces),
    )
    .action(crops);
}
