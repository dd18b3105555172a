import type { Command } from 'commander';
import {
  datasetName,
  mark as validMark,
  name as validName,
  terms,
  type Mark,
} from '../../../contracts/library.ts';
import { plural } from '../../../core/wording.ts';
import { absolute, pair } from '../../cli/arguments.ts';
import { filtersGiven } from '../../cli/filter-options.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { dateTime, skippedLines, table } from '../../cli/output.ts';
import { datasetNamed, listDatasets, renameDataset, setTerms, skippedFiles } from '../../store/datasets.ts';
import { registerDatasetRemoval } from '../remove/command.ts';
import { markFromTable } from './mark-table.ts';
import { markFrames, markSubjects } from './marks.ts';
import { listSavedFilters, removeSavedFilter, saveFilter } from './saved-filters.ts';
import { withSplitNotes } from './splits.ts';

/** A selection made with `--subject` alone marks the subjects, so that frames imported later have the mark too. */
function markCommand(
  marks: Command,
  usage: string,
  description: string,
  markOf: (text: string, remove: boolean) => Mark,
): void {
  libraryCommand(marks, `${usage} [datasets...]`)
    .description(description)
    .filters()
    .option('--remove', 'Remove the mark in place of adding it.')
    .run<{ remove?: boolean }, unknown[]>(async ({ library, options, target }, ...args) => {
      const mark = validMark.parse(markOf(String(args[0]), options.remove ?? false));
      const filter = { excluded: 'show' as const, ...target(args.at(-1) as string[]) };
      const owner = filtersGiven(options).join() === 'subject' ? 'subject' : 'frame';
      const report =
        owner === 'subject'
          ? markSubjects(library, filter.subjectIds!, mark, { replaceOwn: true })
          : await markFrames(library, filter, mark);
      const { changed, notes } = await withSplitNotes(library, filter, mark, report);
      return [{ [`${owner}s`]: changed, notes }, `Changed ${plural(changed, owner)}.`, notes];
    });
}

export function registerMarkCommands(program: Command): void {
  const marks = program.command('mark').description('Tag, group or exclude frames and subjects.');
  markCommand(marks, 'tag <tag>', 'Tag frames or subjects.', (name, off) => ({
    kind: 'tag',
    name,
    on: !off,
  }));
  markCommand(
    marks,
    'group <name=value>',
    'Put frames or subjects in a group, as in glasses=yes.',
    (text, off) => {
      const [name, value] = off ? [text.split('=')[0]!, null] : pair(text);
      return { kind: 'group', name, value };
    },
  );
  markCommand(marks, 'split <name>', 'Put subjects in a split.', (name, off) => ({
    kind: 'split',
    value: off ? null : name,
  }));
  markCommand(marks, 'excluded', 'Leave frames or subjects out of all work.', (_, off) => ({
    kind: 'excluded',
    on: !off,
  }));

  libraryCommand(marks, 'from <csv> <dataset>')
    .description('Read tags, groups and splits from a table that has a subject or a file column.')
    .run(async ({ library }, path: string, name: string) => {
      const report = await markFromTable(library, datasetNamed(library, name).id, absolute(path));
      const skipped = report.unmatched.map(({ key, reason }) => ({ file: `"${key}"`, reason }));
      const summary = `Matched ${plural(report.matched, 'row')} by ${report.keyedBy}. Groups: ${report.groups.join(', ') || 'none'}.`;
      return [report, summary, report.notes, skippedLines({ skipped })];
    });
}

export function registerFilterCommands(program: Command): void {
  const filters = program.command('filters').description('List, save and remove filters.');

  libraryCommand(filters, 'list')
    .description('List the saved filters.')
    .run(({ library }) => {
      const all = listSavedFilters(library);
      const rows = all.map(({ name, filter }) => ({ name, filter: JSON.stringify(filter) }));
      return [all, table(rows, 'No saved filters.')];
    });

  libraryCommand(filters, 'save <name> [datasets...]')
    .description('Save a choice of frames, for use with --filter.')
    .filters()
    .option('--overwrite', 'Replace a saved filter of that name.')
    .run<{ overwrite?: boolean }, [string, string[]]>(({ library, options, filter }, name, datasets) => {
      saveFilter(library, validName.parse(name), filter(datasets), options);
      return [{ name }, `Saved ${name}.`];
    });

  libraryCommand(filters, 'remove <name>')
    .description('Remove a saved filter.')
    .run(({ library }, name: string) => {
      removeSavedFilter(library, name);
      return [{ name }, `Removed ${name}.`];
    });
}

export function registerDatasetCommands(program: Command): void {
  const datasets = program.command('datasets').description('List, rename and remove datasets.');

  libraryCommand(datasets, 'list')
    .description('List the datasets.')
    .run(({ library }) => {
      const all = listDatasets(library);
      const rows = all.map(({ name, frames, labelled, subjects, importedAt, root, synthetic }) => ({
        dataset: synthetic ? `${name} (synthetic)` : name,
        frames,
        labelled,
        subjects,
        imported: dateTime(importedAt) || 'unfinished',
        root,
      }));
      return [all, table(rows, 'The library has no datasets.')];
    });

  libraryCommand(datasets, 'skipped <dataset>')
    .description('List the files that were skipped or found to be broken.')
    .run(({ library }, name: string) => {
      const { files } = skippedFiles(library, datasetNamed(library, name).id);
      return [files, table(files, 'Nothing was skipped.')];
    });

  libraryCommand(datasets, 'rename <dataset> <name>')
    .description('Rename a dataset.')
    .run(({ library }, from: string, name: string) => {
      renameDataset(library, datasetNamed(library, from).id, datasetName.parse(name));
      return [{ name }, `Renamed ${from} to ${name}.`];
    });

  libraryCommand(datasets, 'terms <dataset> [text]')
    .description("Show or set a dataset's terms of use.")
    .run(({ library }, name: string, text: string | undefined) => {
      if (text !== undefined) setTerms(library, datasetNamed(library, name).id, terms.parse(text));
      const stored = datasetNamed(library, name).terms;
      return [{ terms: stored }, stored ?? `${name} has no terms.`];
    });

  registerDatasetRemoval(datasets);
}
