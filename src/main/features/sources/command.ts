import type { Command } from 'commander';
import { plural } from '../../../core/wording.ts';
import { absolute } from '../../cli/arguments.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import type { CommandOutput } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { datasetNamed } from '../../store/datasets.ts';
import type { SourceReport } from './sources.ts';

function sourceOutput(report: SourceReport): CommandOutput {
  const { frames, missing, changed, broken } = report;
  return [
    report,
    `${plural(frames, 'frame')}: ${missing} missing, ${changed} changed since labelled, ${broken} known to be broken.`,
  ];
}

export function registerSourceCommands(program: Command): void {
  libraryCommand(program, 'relink <dataset> <root>')
    .description("Tell the library where a dataset's files have moved to.")
    .run(async ({ library }, name: string, root: string) => {
      const datasetId = datasetNamed(library, name).id;
      return sourceOutput(await runTask(library, 'relink', { datasetId, root: absolute(root) }));
    });

  libraryCommand(program, 'check [datasets...]')
    .description('Look for missing, changed and broken source files.')
    .filters()
    .option('--decode', 'Read every picture too, to find the broken ones.')
    .run<{ decode?: boolean }, [string[]]>(async ({ library, options, filter }, names) =>
      sourceOutput(await runTask(library, 'check', { filter: filter(names), decode: options.decode })),
    );
}
