import type { Command } from 'commander';
import {
  mark as validMark,
  name as validName,
  page,
  type Mark,
  type Page,
} from '../../../contracts/library.ts';
import { absolute, integer, pair } from '../../cli/arguments.ts';
import { plural, skippedLines, table } from '../../cli/output.ts';
import { filtersGiven } from '../../cli/selection.ts';
import { filteredCommand, libraryCommand, onLibrary, paged } from '../../cli/library-command.ts';
import { frameTitle } from '../browse/command.ts';
import { registerSchemeCommands } from '../schemes/command.ts';

/**
 * Marks the selected frames. A selection made with `--subject` alone marks the subjects, so that frames
 * imported later have the mark too.
 */
function marking(markOf: (text: string, remove: boolean) => Mark): (this: Command) => Promise<void> {
  return onLibrary<{ remove?: boolean }, [string, string[]] | [string[]]>(
    async ({ library, services, options, target }, ...args) => {
      const mark = validMark.parse(markOf(String(args[0]), options.remove ?? false));
      const filter = { excluded: 'show' as const, ...target(args.at(-1) as string[]) };
      const owner = filtersGiven(options).join() === 'subject' ? 'subject' : 'frame';
      const report =
        owner === 'subject'
          ? services.markSubjects(library, filter.subjectIds!, mark, { replaceOwn: true })
          : await services.markFrames(library, filter, mark);
      const { changed, notes } = await services.withSplitNotes(library, filter, mark, report);
      return [{ [`${owner}s`]: changed, notes }, [`Changed ${plural(changed, owner)}.`, ...notes]];
    },
  );
}

function registerMarks(marks: Command): void {
  const command = (usage: string, description: string): Command =>
    filteredCommand(marks, `${usage} [datasets...]`, description).option('--remove', 'take the mark away');

  command('tag <tag>', 'tag frames or subjects').action(
    marking((name, remove) => ({ kind: 'tag', name, on: !remove })),
  );
  command('group <name=value>', 'put frames or subjects in a group, as in glasses=yes').action(
    marking((text, remove) => {
      const [name, value] = remove ? [text.split('=')[0]!, null] : pair(text);
      return { kind: 'group', name, value };
    }),
  );
  command('split <name>', 'put subjects in a split').action(
    marking((name, remove) => ({ kind: 'split', value: remove ? null : name })),
  );
  command('excluded', 'leave frames or subjects out of all work').action(
    marking((_, remove) => ({ kind: 'excluded', on: !remove })),
  );

  libraryCommand(
    marks,
    'from <csv> <dataset>',
    'read tags, groups and splits from a table with a subject or file column',
  ).action(
    onLibrary(async ({ library, services }, path: string, name: string) => {
      const report = await services.markFromTable(
        library,
        services.datasetNamed(library, name).id,
        absolute(path),
      );
      const skipped = report.unmatched.map(({ key, reason }) => ({ file: `"${key}"`, reason }));
      const summary = `Matched ${plural(report.matched, 'row')} by ${report.keyedBy}. Groups: ${report.groups.join(', ') || 'none'}.`;
      return [report, [summary, ...report.notes, ...skippedLines({ skipped })]];
    }),
  );
}

function registerFilters(filters: Command): void {
  libraryCommand(filters, 'list', 'list saved filters').action(
    onLibrary(({ library, services }) => {
      const all = services.listSavedFilters(library);
      return [
        all,
        table(
          all.map(({ name, filter }) => ({ name, filter: JSON.stringify(filter) })),
          'No saved filters.',
        ),
      ];
    }),
  );

  filteredCommand(filters, 'save <name> [datasets...]', 'save a choice of frames, for --filter')
    .option('--overwrite', 'replace a saved filter of that name')
    .action(
      onLibrary<{ overwrite?: boolean }, [string, string[]]>(
        ({ library, services, options, filter }, name, datasets) => {
          services.saveFilter(library, validName.parse(name), filter(datasets), options);
          return [{ name }, [`Saved ${name}.`]];
        },
      ),
    );

  libraryCommand(filters, 'remove <name>', 'remove a saved filter').action(
    onLibrary(({ library, services }, name: string) => {
      services.removeSavedFilter(library, name);
      return [{ name }, [`Removed ${name}.`]];
    }),
  );
}

export function registerCurationCommands(program: Command): void {
  registerMarks(program.command('mark').description('tag, group or exclude frames and subjects'));
  registerSchemeCommands(program);
  registerFilters(program.command('filters').description('list, save and remove filters'));

  paged(
    filteredCommand(
      program,
      'duplicates [datasets...]',
      'find copies of pictures, also resized or re-encoded ones',
    ),
  )
    .option('--distance <bits>', 'compare pictures whose 64-bit hashes differ this much, up to 7', integer, 4)
    .action(
      onLibrary<Page & { distance: number }, [string[]]>(
        async ({ library, services, options, filter }, names) => {
          const span = page.parse(options);
          const report = await services.runTask(library, 'duplicates', {
            filter: filter(names),
            distance: options.distance,
          });
          const { groups } = services.listDuplicates(library, span);
          const rows = groups.flatMap(({ exact, frames }, i) =>
            frames.map((frame) => ({
              group: span.offset + i + 1,
              kind: exact ? 'exact' : 'near',
              id: frame.id,
              frame: frameTitle(frame),
              subject: frame.subject,
              split: frame.split,
            })),
          );
          const summary = `${plural(report.groups, 'group')} among ${plural(report.frames, 'frame')}.`;
          return [
            { ...report, listed: groups },
            [...table(rows, 'No duplicates to list.'), summary, ...skippedLines(report)],
          ];
        },
      ),
    );
}
