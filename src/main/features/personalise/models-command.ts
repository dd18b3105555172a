import type { Command } from 'commander';
import { collecting } from '../../cli/arguments.ts';
import { libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { dateTime, table } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { comparisonLines } from '../compare/lines.ts';
import { compare } from '../compare/service.ts';
import { personalModels } from '../models/models.ts';
import { activatePersonalModel, countFrameUse, frameUse, rollBack } from './personal-models.ts';

/** `models` is the command that they go under. */
export function registerPersonalModelCommands(models: Command): void {
  libraryCommand(models, 'personal', "List the subjects' personal models, and show which are in use.")
    .option(
      '--subject <name>',
      "List only this subject's. Repeat the option for several.",
      collecting(String),
    )
    .action(
      onLibrary(({ library, options }) => {
        const listed = personalModels(library)
          .filter(({ subject }) => options.subject?.includes(subject!) ?? true)
          .sort((a, b) => a.subjectId! - b.subjectId!)
          .map((model) => ({ ...model, ...countFrameUse(library, model.id!) }));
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

  libraryCommand(models, 'frames <model>', 'List the frames that a personal model used or refused.').action(
    onLibrary(({ library }, name: string) => {
      const use = frameUse(library, name, -1);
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
    "Score a personal model against its base, or another model, on the subject's other frames.",
  )
    .option(...includeSeenOption)
    .action(
      onLibrary<{ includeSeen?: boolean }, [string, string | undefined]>(
        async ({ library, options: { includeSeen } }, model, other) => {
          const { runIds } = await runTask(library, 'compareModels', { model, other });
          const comparison = await compare(library, { runIds, filter: {}, includeSeen });
          return [comparison, comparisonLines(comparison)];
        },
      ),
    );

  libraryCommand(
    models,
    'rollback <model>',
    'Stop using a personal model and its later versions. Nothing is deleted.',
  ).action(
    onLibrary(({ library }, name: string) => {
      const inUse = rollBack(library, name);
      return [{ inUse }, [`Rolled back ${name}. The subject now uses ${inUse ?? 'no personal model'}.`]];
    }),
  );

  libraryCommand(models, 'use <model>', 'Use a personal model for its subject again.').action(
    onLibrary(({ library }, name: string) => {
      activatePersonalModel(library, name);
      return [{ inUse: name }, [`The subject now uses ${name}.`]];
    }),
  );
}
