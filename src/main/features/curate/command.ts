import type { Command } from 'commander';
import { mark as validMark, name as validName, type Mark } from '../../../contracts/library.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, pair } from '../../cli/arguments.ts';
import { filtersGiven } from '../../cli/filter-options.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { skippedLines, table } from '../../cli/output.ts';
import { datasetNamed } from '../../store/datasets.ts';
import { markFromTable } from './mark-table.ts';
import { markFrames, markSubjects } from './marks.ts';
import { listSavedFilters, removeSavedFilter, saveFilter } from './saved-filters.ts';
import { withSplitNotes } from './splits.ts';

/**
 * Marks the selected frames. A selection made with `--subject` alone marks the subjects, so that frames
 * imported later have the mark too.
 */
function marking(markOf: (text: string, remove: boolean) => Mark): (this: Command) => Promise<void> {
  return onLibrary<{ remove?: boolean }, [string, string[]] | [string[]]>(
    async ({ library, options, target }, ...args) => {
      const mark = validMark.parse(markOf(String(args[0]), options.remove ?? false));
      const filter = { excluded: 'show' as const, ...target(args.at(-1) as string[]) };
      const owner = filtersGiven(options).join() === 'subject' ? 'subject' : 'frame';
      const report =
        owner === 'subject'
          ? markSubjects(library, filter.subjectIds!, mark, { replaceOwn: true })
          : await markFrames(library, filter, mark);
      const { changed, notes } = await withSplitNotes(library, filter, mark, report);
      return [{ [`${owner}s`]: changed, notes }, [`Changed ${plural(changed, owner)}.`, ...notes]];
    },
  );
}

function registerMarks(marks: Command): void {
  const command = (usage: string, description: string): Command =>
    filteredCommand(marks, `${usage} [datasets...]`, description).option(
      '--remove',
      'Remove the mark in place of adding it.',
    );

  command('tag <tag>', 'Tag frames or subjects.').action(
    marking((name, remove) => ({ kind: 'tag', name, on: !remove })),
  );
  command('group <name=value>', 'Put frames or subjects in a group, as in glasses=yes.').action(
    marking((text, remove) => {
      const [name, value] = remove ? [text.split('=')[0]!, null] : pair(text);
      return { kind: 'group', name, value };
    }),
  );
  command('split <name>', 'Put subjects in a split.').action(
    marking((name, remove) => ({ kind: 'split', value: remove ? null : name })),
  );
  command('excluded', 'Leave frames or subjects out of all work.').action(
    marking((_, remove) => ({ kind: 'excluded', on: !remove })),
  );

  libraryCommand(
    marks,
    'from <csv> <dataset>',
    'Read tags, groups and splits from a table that has a subject or a file column.',
  ).action(
    onLibrary(async ({ library }, path: string, name: string) => {
      const report = await markFromTable(library, datasetNamed(library, name).id, absolute(path));
      const skipped = report.unmatched.map(({ key, reason }) => ({ file: `"${key}"`, reason }));
      const summary = `Matched ${plural(report.matched, 'row')} by ${report.keyedBy}. Groups: ${report.groups.join(', ') || 'none'}.`;
      return [report, [summary, ...report.notes, ...skippedLines({ skipped })]];
    }),
  );
}

function registerFilters(filters: Command): void {
  libraryCommand(filters, 'list', 'List the saved filters.').action(
    onLibrary(({ library }) => {
      const all = listSavedFilters(library);
      return [
        all,
        table(
          all.map(({ name, filter }) => ({ name, filter: JSON.stringify(filter) })),
          'No saved filters.',
        ),
      ];
    }),
  );

  filteredCommand(filters, 'save <name> [datasets...]', 'Save a choice of frames, for use with --filter.')
    .option('--overwrite', 'Replace a saved filter of that name.')
    .action(
      onLibrary<{ overwrite?: boolean }, [string, string[]]>(
        ({ library, options, filter }, name, datasets) => {
          saveFilter(library, validName.parse(name), filter(datasets), options);
          return [{ name }, [`Saved ${name}.`]];
        },
      ),
    );

  libraryCommand(filters, 'remove <name>', 'Remove a saved filter.').action(
    onLibrary(({ library }, name: string) => {
      removeSavedFilter(library, name);
      return [{ name }, [`Removed ${name}.`]];
    }),
  );
}

export function registerCurationCommands(program: Command): void {
  registerMarks(program.command('mark').description('Tag, group or exclude frames and subjects.'));
  registerFilters(program.command('filters').description('List, save and remove filters.'));
}
