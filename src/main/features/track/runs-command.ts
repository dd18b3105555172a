import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import { plural } from '../../../core/wording.ts';
import { integer } from '../../cli/arguments.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { dateTime, skippedLines, table } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { registerResultsImport } from '../compare/command.ts';
import { runRerunRequest } from '../models/rerun.ts';
import { acceptRun, listRuns, removeRun, renameRun } from './runs.ts';

export function registerRunCommands(program: Command): void {
  const runs = program
    .command('runs')
    .description('List, accept, import and remove runs, which are stored tracking results.');

  libraryCommand(runs, 'list', 'List the runs.').action(
    onLibrary(({ library }) => {
      const all = listRuns(library);
      const rows = all.map(({ id, name, model, frames, found, complete, createdAt }) => ({
        id,
        run: name,
        model,
        frames,
        found,
        made: `${dateTime(createdAt)}${complete ? '' : ' (unfinished)'}`,
      }));
      return [all, table(rows, 'No runs.')];
    }),
  );

  filteredCommand(
    runs,
    'accept',
    "Give a run's faces, as predicted labels, to the frames that have no label.",
  )
    .argument('<run>', 'Give the id that "lineament runs" shows.', integer)
    .argument('[datasets...]')
    .action(
      onLibrary(async ({ library, filter }, runId: number, names: string[]) => {
        const accepted = await acceptRun(library, runId, filter(names));
        return [{ accepted }, [`Gave ${plural(accepted, 'frame')} a predicted label.`]];
      }),
    );

  registerResultsImport(runs);

  libraryCommand(runs, 'again', 'Make a new run with the same model, settings and filter.')
    .argument('<run>', 'Give the id that "lineament runs" shows.', integer)
    .action(
      onLibrary(async ({ library }, runId: number) => {
        const report = await runTask(library, 'track', runRerunRequest(library, runId));
        return [report, [`Made run ${report.run.id}.`, ...skippedLines(report)]];
      }),
    );

  libraryCommand(runs, 'rename', 'Rename a run.')
    .argument('<run>', 'Give the id that "lineament runs" shows.', integer)
    .argument('<name>')
    .action(
      onLibrary(({ library }, runId: number, name: string) => {
        renameRun(library, runId, validName.parse(name));
        return [{ name }, [`Renamed run ${runId} to ${name}.`]];
      }),
    );

  libraryCommand(runs, 'remove', 'Remove a run.')
    .argument('<run>', 'Give the id that "lineament runs" shows.', integer)
    .action(
      onLibrary(async ({ library }, runId: number) => {
        await removeRun(library, runId);
        return [{ runId }, [`Removed run ${runId}.`]];
      }),
    );
}
