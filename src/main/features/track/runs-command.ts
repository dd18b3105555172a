import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import { adaptMethods, type AdaptOptions } from '../../../contracts/models.ts';
import { InputError } from '../../../core/errors.ts';
import { absolute, choice, integer } from '../../cli/arguments.ts';
import { comparisonLines } from '../compare/lines.ts';
import { dateTime, plural, skippedLines, table } from '../../cli/output.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { registerCompareCommand, registerResultsImport } from '../compare/command.ts';

interface PersonaliseOptions extends Pick<AdaptOptions, 'method' | 'seed' | 'repeats'> {
  model: string;
  images: number;
  name?: string;
  boxes?: string;
  includeSeen?: boolean;
}

function registerRunList(runs: Command): void {
  libraryCommand(runs, 'list', 'list runs').action(
    onLibrary(({ library, services }) => {
      const all = services.listRuns(library);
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

  filteredCommand(runs, 'accept', "give a run's faces, as predicted labels, to frames that have no label")
    .argument('<run>', "the run's id", integer)
    .argument('[datasets...]')
    .action(
      onLibrary(async ({ library, services, filter }, runId: number, names: string[]) => {
        const accepted = await services.acceptRun(library, runId, filter(names));
        return [{ accepted }, [`Gave ${plural(accepted, 'frame')} a predicted label.`]];
      }),
    );

  registerResultsImport(runs);

  libraryCommand(runs, 'again', 'make a new run from the recipe of one')
    .argument('<run>', "the run's id", integer)
    .action(
      onLibrary(async ({ library, services }, runId: number) => {
        const report = await services.runTask(library, 'track', services.runAgain(library, runId));
        return [report, [`Made run ${report.run.id}.`, ...skippedLines(report)]];
      }),
    );

  libraryCommand(runs, 'rename', 'rename a run')
    .argument('<run>', "the run's id", integer)
    .argument('<name>')
    .action(
      onLibrary(({ library, services }, runId: number, name: string) => {
        services.renameRun(library, runId, validName.parse(name));
        return [{ name }, [`Renamed run ${runId} to ${name}.`]];
      }),
    );

  libraryCommand(runs, 'remove', 'remove a run')
    .argument('<run>', "the run's id", integer)
    .action(
      onLibrary(async ({ library, services }, runId: number) => {
        await services.removeRun(library, runId);
        return [{ runId }, [`Removed run ${runId}.`]];
      }),
    );
}

export function registerRunCommands(program: Command): void {
  registerRunList(program.command('runs').description('list, accept and remove runs'));

  registerCompareCommand(program);

  filteredCommand(
    program,
    'personalise [datasets...]',
    "adapt on some of a subject's frames, and compare with the base model on the rest",
  )
    .requiredOption('--images <n>', 'how many frames to adapt on', integer)
    .option('--model <name>', 'the base model', 'face68')
    .option('--method <method>', adaptMethods.join(', '), choice(adaptMethods), 'auto')
    .option('--name <name>', "the personal model's name")
    .option('--repeats <n>', 'how often the stages are repeated', integer)
    .option('--seed <n>', 'draws the frames to adapt on', integer, 1)
    .option('--boxes <csv>', 'start from these boxes, in place of the detector', absolute)
    .option(...includeSeenOption)
    .action(
      onLibrary<PersonaliseOptions, [string[]]>(async ({ library, services, options, filter }, names) => {
        const frames = filter(names);
        if (frames.subjectIds?.length !== 1) throw new InputError('Name one subject with --subject.');
        const { method, seed, repeats } = options;
        const request = {
          ...options,
          filter: frames,
          subjectId: frames.subjectIds[0]!,
          options: { method, seed, repeats },
        };
        const report = await services.runTask(library, 'personalise', request);
        const made = [
          `Made the model ${report.model.name}, and runs ${report.runIds.join(' and ')}.`,
          ...skippedLines(report),
        ];
        const comparison = await services
          .compareRuns(library, report.runIds, {}, options.includeSeen)
          .catch((error: unknown) => {
            if (!(error instanceof InputError)) throw error;
            made.push(error.message);
          });
        return [{ ...report, comparison }, [...made, ...(comparison ? comparisonLines(comparison) : [])]];
      }),
    );
}
