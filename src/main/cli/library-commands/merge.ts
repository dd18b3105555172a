import type { Command } from 'commander';
import { page, type Page } from '../../../contracts/library.ts';
import type { LabelVersion } from '../../library/labels.ts';
import { absolute, choice, collecting, integer } from '../arguments.ts';
import { moment, plural, skippedLines, table } from '../output.ts';
import { libraryCommand, onLibrary, paged } from './command.ts';
import { frameTitle } from './frames.ts';

function credit(version: LabelVersion | null): string {
  return version ? `${version.kind} by ${version.author}, ${moment(version.createdAt)}` : 'no label';
}

function registerConflicts(conflicts: Command): void {
  paged(libraryCommand(conflicts, 'list', 'list the frames that a merge left in dispute')).action(
    onLibrary<Page>(({ library, services, options }) => {
      const listed = services.listConflicts(library, page.parse(options));
      const rows = listed.conflicts.map(({ id, frame, ours, theirs }) => ({
        id,
        frame: frameTitle(frame),
        ours: credit(ours),
        theirs: credit(theirs),
      }));
      return [
        listed,
        [...table(rows, 'No conflicts to list.'), `${rows.length} of ${plural(listed.total, 'conflict')}.`],
      ];
    }),
  );

  libraryCommand(conflicts, 'resolve', 'choose a version; the other stays in the history')
    .argument('<conflicts...>', "the conflicts' ids", collecting(integer))
    .requiredOption('--keep <whose>', 'ours or theirs', choice(['ours', 'theirs']))
    .action(
      onLibrary<{ keep: 'ours' | 'theirs' }, [number[]]>(({ library, services, options }, ids) => {
        library.write(() => ids.forEach((id) => services.resolveConflict(library, id, options.keep)));
        return [{ resolved: ids.length }, [`Resolved ${plural(ids.length, 'conflict')}.`]];
      }),
    );
}

export function registerMergeCommands(program: Command): void {
  libraryCommand(program, 'merge <path>', "bring in the corrections in a colleague's library").action(
    onLibrary(async ({ library, services }, path: string) => {
      const report = await services.runTask(library, 'merge', { path: absolute(path) });
      const summary = `Merged ${plural(report.merged, 'frame')}; ${report.unchanged} unchanged; ${plural(report.conflicts, 'conflict')}.`;
      const advice = report.conflicts
        ? ['"lineament conflicts" lists them. Both versions are kept, and yours is current.']
        : [];
      return [report, [summary, ...advice, ...skippedLines(report)]];
    }),
  );
  registerConflicts(program.command('conflicts').description('list and resolve the conflicts of a merge'));
}
