import type { Command } from 'commander';
import { page, type Page } from '../../../contracts/library.ts';
import { integer } from '../../cli/arguments.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { dateTime, frameTitle, plural, table } from '../../cli/output.ts';
import { frameDetail } from '../../store/frames.ts';
import { labelHistory } from '../../store/labels.ts';
import { approveLabels, revertLabel } from './labels.ts';

export function registerLabelCommands(program: Command): void {
  const labels = program.command('labels').description("see a label's history, revert it, approve labels");

  libraryCommand(labels, 'history', "list the versions of a frame's label, newest first")
    .option('--limit <n>', 'how many to list, at most 1000', integer, 1000)
    .option('--offset <n>', 'how many to pass over first', integer, 0)
    .argument('<frame>', "the frame's id", integer)
    .action(
      onLibrary<Page, [number]>(({ library, options }, frameId) => {
        const frame = frameDetail(library, frameId);
        const { total, versions } = labelHistory(library, frameId, page.parse(options));
        const rows = versions.map(({ id, kind, action, author, createdAt, note }) => ({
          version: `${id}${id === frame.labelId ? ' (current)' : ''}`,
          kind,
          action,
          by: author,
          when: dateTime(createdAt),
          from: note,
        }));
        const rest =
          rows.length < total
            ? [`${rows.length} of ${plural(total, 'version')}. --offset lists others.`]
            : [];
        return [
          { ...frame, history: versions, versionCount: total },
          [
            frameTitle(frame),
            ...table(rows, total ? 'No versions to list.' : 'It has never had a label.'),
            ...rest,
          ],
        ];
      }),
    );

  libraryCommand(labels, 'revert', 'make an earlier version current again')
    .argument('<version>', "the version's id", integer)
    .action(
      onLibrary(({ library }, labelId: number) => {
        const version = revertLabel(library, labelId);
        return [version, [`Version ${labelId} is current again, as version ${version.id}.`]];
      }),
    );

  filteredCommand(labels, 'approve [datasets...]', 'approve labels as they are').action(
    onLibrary(async ({ library, target }, names: string[]) => {
      const approved = await approveLabels(library, target(names));
      return [{ approved }, [`Approved ${plural(approved, 'label')}.`]];
    }),
  );
}
