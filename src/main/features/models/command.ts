import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import { heldOutLines } from '../../../core/records/held-out-splits.ts';
import { namedSubjects } from '../../../core/wording.ts';
import { absolute } from '../../cli/arguments.ts';
import { dateTime, skippedLines, table } from '../../cli/output.ts';
import { withProgress } from '../../cli/progress.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { registerPersonalModelCommands } from '../personalise/models-command.ts';

const NAMED_SUBJECTS = 10;

export function registerModelListCommands(program: Command): void {
  const models = program
    .command('models')
    .description("list, compare, roll back, import, export and remove a library's models");

  libraryCommand(models, 'list', "list the bundled models and the library's").action(
    onLibrary(async ({ library, services }) => {
      const all = await services.listModels(library);
      const rows = all.map(({ id, name, card, recipe, subject, createdAt }) => ({
        model: name,
        scheme: card.scheme,
        preset: card.preset,
        seed: card.seed,
        faces: card.faces,
        from: id ? (recipe.importedFrom ?? recipe.datasets?.join(', ')) : 'bundled',
        'adapted to': subject,
        made: dateTime(createdAt),
      }));
      return [all, table(rows, 'No models.')];
    }),
  );

  libraryCommand(models, 'again <model>', "make a model anew from its recipe, with today's labels").action(
    onLibrary(async ({ library, services }, name: string) => {
      const { kind, request } = services.modelAgain(library, name);
      const report = await services.runTask(library, kind, request);
      const heldOut = 'heldOut' in report ? heldOutLines(report.heldOut) : [];
      return [report, [`Made the model ${report.model.name}.`, ...heldOut, ...skippedLines(report)]];
    }),
  );

  filteredCommand(
    models,
    'seen <model> [datasets...]',
    'check that a model was not trained on these subjects; fails if it was',
  ).action(
    onLibrary(async ({ library, services, filter }, name: string, datasets: string[]) => {
      const model = await services.modelNamed(library, name);
      const selection = filter(datasets);
      const ids = services.requireFrames(library, selection);
      const { recognisePictures } = await import('../seen/picture-keys.ts');
      const { seenSelection } = await import('../seen/seen-selection.ts');
      await withProgress((watch) => recognisePictures(library, [model.id], ids, watch));
      const seen = seenSelection(library, model, selection);
      if (seen.trainedOn.length + seen.frames > 0) process.exitCode = 1;
      const named = (subjects: { name: string }[]): string =>
        namedSubjects(
          subjects.map((subject) => subject.name),
          NAMED_SUBJECTS,
        );
      const learner = model.teacherId === null ? model.name : `${model.name}, or its teacher,`;
      const lines = [
        seen.trainedOn.length > 0 && `${learner} was trained on ${named(seen.trainedOn)} of these.`,
        seen.frames > 0 && `It was trained on ${seen.frames} of these very frames.`,
        seen.sameName.length > 0 &&
          `${learner} may have been trained on ${named(seen.sameName)} of these: other data had the same names.`,
      ].filter((line) => line !== false);
      const nothing = [
        `Found no sign that ${model.name} was trained on these frames or subjects.`,
        ...(services.countBySubject(library, selection).size ? [] : ['These frames name no subjects.']),
      ];
      return [seen, lines.length ? lines : nothing];
    }),
  );

  registerPersonalModelCommands(models);

  libraryCommand(models, 'import <file>', 'copy a model file into the library')
    .option('--name <name>', "the model's name (default: the file's)")
    .action(
      onLibrary<{ name?: string }, [string]>(
        async ({ library, services, options }, file) => {
          const model = await services.importModel(
            library,
            absolute(file),
            validName.optional().parse(options.name),
          );
          return [model, [`Imported ${model.name}.`]];
        },
        { create: true },
      ),
    );

  libraryCommand(models, 'export <model>', 'write a model to a file')
    .requiredOption('--out <file>', 'the file to write', absolute)
    .option('--overwrite', 'replace what is there')
    .action(
      onLibrary<{ out: string; overwrite?: boolean }, [string]>(
        async ({ library, services, options }, name) => {
          await services.exportModel(library, name, options.out, options.overwrite ?? false);
          return [{ out: options.out }, [`Wrote ${options.out}.`]];
        },
      ),
    );

  libraryCommand(models, 'rename <model> <name>', 'rename a model').action(
    onLibrary(({ library, services }, from: string, name: string) => {
      services.renameModel(library, from, validName.parse(name));
      return [{ name }, [`Renamed ${from} to ${name}.`]];
    }),
  );

  libraryCommand(models, 'remove <model>', "delete a model's file; its runs stay").action(
    onLibrary(({ library, services }, name: string) => {
      services.removeModel(library, name);
      return [{ name }, [`Removed ${name}.`]];
    }),
  );
}
