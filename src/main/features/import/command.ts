import type { Command } from 'commander';
import type { TaskInput } from '../../../contracts/tasks.ts';
import { datasetName, terms } from '../../../contracts/library.ts';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import type { ImportReport } from './import.ts';
import type { SourceReport } from '../sources/sources.ts';
import { absolute, addScanOptions, integer, scanOptionsOf } from '../../cli/arguments.ts';
import { dateTime, plural, skippedLines, table } from '../../cli/output.ts';
import {
  filteredCommand,
  libraryCommand,
  onLibrary,
  requireYes,
  type CommandOutput,
} from '../../cli/library-command.ts';
import { registerExportCommands } from '../export/command.ts';

function importLines(report: ImportReport, askedName: string): string[] {
  const { name, layouts, images, labelled, subjects } = report;
  const news: [number, string][] = [
    [report.predicted, 'Frames with unchecked predictions, which are not labels'],
    [report.updated, 'Labels that followed their changed files'],
    [report.kept, 'Labels and corrections kept although their label files changed'],
    [report.changed, 'Images changed since they were labelled'],
    [report.missing, 'Frames whose file is missing'],
  ];
  return [
    ...(name === askedName ? [] : [`It is in the library already, as ${name}, which was imported again.`]),
    `${name}: ${plural(images, 'image')} (${report.added} new), ${labelled} labelled, ${plural(subjects, 'subject')}.`,
    ...(layouts.length ? [`Read as: ${layouts.join(', ')}.`] : []),
    ...news.filter(([count]) => count > 0).map(([count, what]) => `${what}: ${count}.`),
    ...skippedLines(report),
  ];
}

function sourceAnswer(report: SourceReport): CommandOutput {
  const { frames, missing, changed, broken } = report;
  return [
    report,
    [
      `${plural(frames, 'frame')}: ${missing} missing, ${changed} changed since labelled, ${broken} known to be broken.`,
    ],
  ];
}

export function registerDatasetCommands(program: Command): void {
  addScanOptions(
    libraryCommand(
      program,
      'import <path>',
      'add a folder, video or annotation file to a library, or what is new in it',
    ),
  )
    .requiredOption('--name <name>', "the dataset's name")
    .option('--scheme <id>', "the labels' scheme, if their number of points does not tell it")
    .option('--reset-options', 'forget the options of the last import')
    .option('--terms <text>', "the data's terms of use, which the models trained on it carry")
    .action(
      onLibrary<ScanOptions & { name: string; terms?: string; resetOptions?: boolean }, [string]>(
        async ({ library, services, options }, path) => {
          const given = Object.entries({ ...scanOptionsOf(options), scheme: options.scheme });
          const last = services.listDatasets(library).find(({ name }) => name === options.name)?.options;
          const scan: ScanOptions = {
            ...(!options.resetOptions && last),
            ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
          };
          const report = await services.runTask(library, 'import', {
            path: absolute(path),
            name: options.name,
            options: scan,
            terms: options.terms,
          });
          const { skippedCount, ...counts } = report;
          const skippedFiles = services.skippedFiles(library, report.datasetId).files;
          return [
            { ...counts, skipped: skippedCount, skippedFiles },
            importLines({ ...report, skipped: skippedFiles }, options.name.trim()),
          ];
        },
        { create: true },
      ),
    );

  libraryCommand(
    program,
    'sample',
    'build a sample lab of invented people, with a personal model and three runs',
  )
    .option('--subjects <n>', 'how many people', integer)
    .option('--clips <n>', 'clips of each', integer)
    .option('--frames <n>', 'frames in a clip', integer)
    .option('--seed <n>', 'draws the people', integer)
    .action(
      onLibrary<TaskInput<'sampleLab'>>(
        async ({ library, services, options }) => {
          const report = await services.runTask(library, 'sampleLab', options);
          const runs = report.runIds.join(', ');
          return [
            report,
            [`Made the synthetic dataset ${report.name}, the model "${report.model}" and runs ${runs}.`],
          ];
        },
        { create: true },
      ),
    );

  registerExportCommands(program);

  libraryCommand(program, 'relink <dataset> <root>', 'say where a dataset has moved to').action(
    onLibrary(async ({ library, services }, name: string, root: string) => {
      const datasetId = services.datasetNamed(library, name).id;
      return sourceAnswer(await services.runTask(library, 'relink', { datasetId, root: absolute(root) }));
    }),
  );

  filteredCommand(program, 'check [datasets...]', 'look for missing, changed and broken source files')
    .option('--decode', 'read every picture too, to find the broken ones')
    .action(
      onLibrary<{ decode?: boolean }, [string[]]>(async ({ library, services, options, filter }, names) =>
        sourceAnswer(
          await services.runTask(library, 'check', { filter: filter(names), decode: options.decode }),
        ),
      ),
    );

  registerDatasetList(program.command('datasets').description('list, rename and remove datasets'));
}

function registerDatasetList(datasets: Command): void {
  libraryCommand(datasets, 'list', 'list the datasets').action(
    onLibrary(({ library, services }) => {
      const all = services.listDatasets(library);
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

  libraryCommand(datasets, 'skipped <dataset>', 'list the files that were skipped or found broken').action(
    onLibrary(({ library, services }, name: string) => {
      const { files } = services.skippedFiles(library, services.datasetNamed(library, name).id);
      return [
        files,
        table(
          files.map(({ file, reason }) => ({ file, reason })),
          'Nothing was skipped.',
        ),
      ];
    }),
  );

  libraryCommand(datasets, 'rename <dataset> <name>', 'rename a dataset').action(
    onLibrary(({ library, services }, from: string, name: string) => {
      services.renameDataset(library, services.datasetNamed(library, from).id, datasetName.parse(name));
      return [{ name }, [`Renamed ${from} to ${name}.`]];
    }),
  );

  libraryCommand(datasets, 'terms <dataset> [text]', "show or set a dataset's terms of use").action(
    onLibrary(({ library, services }, name: string, text: string | undefined) => {
      if (text !== undefined)
        services.setTerms(library, services.datasetNamed(library, name).id, terms.parse(text));
      const stored = services.datasetNamed(library, name).terms;
      return [{ terms: stored }, [stored ?? `${name} has no terms.`]];
    }),
  );

  libraryCommand(
    datasets,
    'remove <dataset>',
    "remove a dataset; source files stay, and the library's own pictures go with the last backup that has them",
  )
    .option('--yes', 'go ahead')
    .action(
      onLibrary<{ yes?: boolean }, [string]>(async ({ library, services, options }, name) => {
        const { id } = services.datasetNamed(library, name);
        requireYes(options, `removes ${name} with its corrections and predictions`);
        const removal = await services.removeDataset(library, id);
        return [
          removal,
          [`Removed ${plural(removal.frames, 'frame')}. The backup ${removal.backup} still has them.`],
        ];
      }),
    );
}
