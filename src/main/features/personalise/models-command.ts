import type { Command } from 'commander';
import { collecting } from '../../cli/arguments.ts';
import { comparisonLines } from '../compare/lines.ts';
import { dateTime, table } from '../../cli/output.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { libraryCommand, onLibrary } from '../../cli/library-command.ts';

/** `models` is the command that they go under. */
export function registerPersonalModelCommands(models: Command): void {
  libraryCommand(models, 'personal', "list the subjects' personal models, and which is in use")
    .option('--subject <name>', 'only this subject; repeat for several', collecting(String))
    .action(
      onLibrary(({ library, services, options }) => {
        const listed = services
          .personalModels(library)
          .filter(({ subject }) => options.subject?.includes(subject!) ?? true)
          .sort((a, b) => a.subjectId! - b.subjectId!)
          .map((model) => ({ ...model, ...services.countFrameUse(library, model.id!) }));
        const rows = listed.map((model) => ({
          subject: model.subject,
          model: model.name,
          state: model.inUse ? 'in use' : model.rolledBack ? 'rolled back' : 'earlier',
          base: model.recipe.base,
          method: model.card.adaptations.at(-1)?.method,
          used: model.used,
          refused: model.refused,
          kB: Math.ceil(model.bytes! / 1000),
          made: dateTime(model.createdAt),
        }));
        return [listed, table(rows, 'No personal models.')];
      }),
    );

  libraryCommand(models, 'frames <model>', 'list the frames that a personal model used or refused').action(
    onLibrary(({ library, services }, name: string) => {
      const use = services.frameUse(library, name, -1);
      const rows = use.frames.map(({ id, name: file, videoFrame, refusal }) => ({
        id,
        file,
        frame: videoFrame === null ? '' : videoFrame + 1,
        used: refusal === null ? 'yes' : 'no',
        why: refusal,
      }));
      return [use, table(rows, 'Its frames have been removed.')];
    }),
  );

  libraryCommand(
    models,
    'compare <model> [other]',
    "score a personal model against its base, or another model, on the subject's other frames",
  )
    .option(...includeSeenOption)
    .action(
      onLibrary<{ includeSeen?: boolean }, [string, string | undefined]>(
        async ({ library, services, options: { includeSeen } }, model, other) => {
          const { runIds } = await services.runTask(library, 'compareModels', { model, other });
          const comparison = await services.compareRuns(library, runIds, {}, includeSeen);
          return [comparison, comparisonLines(comparison)];
        },
      ),
    );

  libraryCommand(models, 'rollback <model>', 'set a personal model aside, with its later versions').action(
    onLibrary(({ library, services }, name: string) => {
      const inUse = services.rollBack(library, name);
      return [{ inUse }, [`Rolled back ${name}. The subject now uses ${inUse ?? 'no personal model'}.`]];
    }),
  );

  libraryCommand(models, 'use <model>', "make a personal model the subject's again").action(
    onLibrary(({ library, services }, name: string) => {
      services.activatePersonalModel(library, name);
      return [{ inUse: name }, [`The subject now uses ${name}.`]];
    }),
  );
}
