import type { Command } from 'commander';
import { exportFormats, type ExportFormat } from '../../../contracts/export.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, choice, integer } from '../../cli/arguments.ts';
import { libraryCommand, type LibraryCommand } from '../../cli/library-command.ts';
import { skippedLines, type CommandOutput } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import type { ExportReport } from './export.ts';

interface OutOptions {
  out: string;
  run?: number;
  overwrite?: boolean;
}

function exportOutput(report: ExportReport, out: string): CommandOutput {
  const summary = `Wrote ${plural(report.faces, 'face')} of ${plural(report.frames, 'frame')} to ${out}.`;
  return [report, summary, report.notes, skippedLines(report)];
}

function exportCommand(program: Command, name: string): LibraryCommand {
  return libraryCommand(program, `${name} <datasets...>`)
    .filters()
    .requiredOption('--out <path>', 'Write to this file or folder.', absolute)
    .option('--run <id>', "Use this run's predictions in place of the labels.", integer)
    .option('--overwrite', 'Replace files that exist.');
}

export function registerExportCommands(program: Command): void {
  exportCommand(program, 'export')
    .description("Write labels, or a run's predictions, in a format that other tools read.")
    .requiredOption(
      '--format <format>',
      `Write one of these formats: ${exportFormats.join(', ')}.`,
      choice(exportFormats),
    )
    .run<OutOptions & { format: ExportFormat }, [string[]]>(async ({ library, options, filter }, names) => {
      const request = { ...options, filter: filter(names), runId: options.run };
      return exportOutput(await runTask(library, 'export', request), options.out);
    });

  exportCommand(program, 'crops')
    .description('Write aligned crops of the faces, or normalised crops of the eyes.')
    .option('--kind <kind>', 'Crop the faces or the eyes.', choice(['faces', 'eyes']), 'faces')
    .option('--size <pixels>', 'Make each crop this wide.', integer)
    .run<OutOptions & { kind: 'faces' | 'eyes' }, [string[]]>(async ({ library, options, filter }, names) => {
      const request = { ...options, filter: filter(names), runId: options.run };
      return exportOutput(await runTask(library, 'crops', request), options.out);
    });
}
