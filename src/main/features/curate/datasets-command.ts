import type { Command } from 'commander';
import { datasetName, terms } from '../../../contracts/library.ts';
import { libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { dateTime, table } from '../../cli/output.ts';
import { datasetNamed, listDatasets, renameDataset, setTerms, skippedFiles } from '../../store/datasets.ts';
import { registerDatasetRemoval } from '../remove/command.ts';

export function registerDatasetCommands(program: Command): void {
  const datasets = program.command('datasets').description('List, rename and remove datasets.');

  libraryCommand(datasets, 'list', 'List the datasets.').action(
    onLibrary(({ library }) => {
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
    }),
  );

  libraryCommand(
    datasets,
    'skipped <dataset>',
    'List the files that were skipped or found to be broken.',
  ).action(
    onLibrary(({ library }, name: string) => {
      const { files } = skippedFiles(library, datasetNamed(library, name).id);
      return [
        files,
        table(
          files.map(({ file, reason }) => ({ file, reason })),
          'Nothing was skipped.',
        ),
      ];
    }),
  );

  libraryCommand(datasets, 'rename <dataset> <name>', 'Rename a dataset.').action(
    onLibrary(({ library }, from: string, name: string) => {
      renameDataset(library, datasetNamed(library, from).id, datasetName.parse(name));
      return [{ name }, [`Renamed ${from} to ${name}.`]];
    }),
  );

  libraryCommand(datasets, 'terms <dataset> [text]', "Show or set a dataset's terms of use.").action(
    onLibrary(({ library }, name: string, text: string | undefined) => {
      if (text !== undefined) setTerms(library, datasetNamed(library, name).id, terms.parse(text));
      const stored = datasetNamed(library, name).terms;
      return [{ terms: stored }, [stored ?? `${name} has no terms.`]];
    }),
  );

  registerDatasetRemoval(datasets);
}
