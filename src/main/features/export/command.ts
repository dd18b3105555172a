import type { Command } from 'commander';
import { exportFormats, type ExportFormat } from '../../../contracts/export.ts';
import { absolute, choice, integer } from '../../cli/arguments.ts';
import { filteredCommand, onLibrary, type CommandOutput } from '../../cli/library-command.ts';
import { plural, skippedLines } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import type { ExportReport } from './export.ts';

interface OutOptions {
  out: string;
  run?: number;
  overwrite?: boolean;
}

function exportAnswer(report: ExportReport, out: string): CommandOutput {
  const summary = `Wrote ${plural(report.faces, 'face')} of ${plural(report.frames, 'frame')} to ${out}.`;
  return [report, [summary, ...report.notes, ...skippedLines(report)]];
}

function withDestination(command: Command): Command {
  return command
    .requiredOption('--out <path>', 'the file or folder to write', absolute)
    .option('--run <id>', "this run's predictions, in place of the labels", integer)
    .option('--overwrite', 'replace what is there');
}

export function registerExportCommands(program: Command): void {
  withDestination(
    filteredCommand(program, 'export <datasets...>', 'write labels or a run in an exchange format'),
  )
    .requiredOption('--format <format>', exportFormats.join(', '), choice(exportFormats))
    .action(
      onLibrary<OutOptions & { format: ExportFormat }, [string[]]>(
        async ({ library, options, filter }, names) => {
          const request = { ...options, filter: filter(names), runId: options.run };
          return exportAnswer(await runTask(library, 'export', request), options.out);
        },
      ),
    );

  withDestination(
    filteredCommand(program, 'crops <datasets...>', 'write aligned face crops or normalised eye crops'),
  )
    .option('--kind <kind>', 'faces or eyes', choice(['faces', 'eyes']), 'faces')
    .option('--size <pixels>', "a crop's width", integer)
    .action(
      onLibrary<OutOptions & { kind: 'faces' | 'eyes' }, [string[]]>(
        async ({ library, options, filter }, names) => {
          const request = { ...options, filter: filter(names), runId: options.run };
          return exportAnswer(await runTask(library, 'crops', request), options.out);
        },
      ),
    );
}
