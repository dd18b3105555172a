import type { Command } from 'commander';
import { InputError } from '../../../core/errors.ts';
import { subjectNamed } from '../../cli/filter-options.ts';
import { libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { table } from '../../cli/output.ts';
import { keepModel } from './keep.ts';
import { PersonalModelCache } from './personal-model-cache.ts';
import { followedScope, learnsFromCorrections, listScopes, setLearning, subjectScope } from './scope.ts';

export function registerLearningCommands(program: Command): void {
  const learning = program
    .command('learning')
    .description("Control learning from corrections, which refits a subject's other frames.");

  libraryCommand(learning, 'list', 'List the subjects whose models learn from corrections.').action(
    onLibrary(({ library }) => {
      const on = learnsFromCorrections(library);
      const subjects = listScopes(library);
      const rows = subjects.map(({ upToDate, ...row }) => ({
        ...row,
        'up to date': upToDate ? 'yes' : 'no',
      }));
      const lines = table(rows, 'Annotate has not opened any subject yet.');
      return [{ on, subjects }, [`Learning is ${on ? 'on' : 'off'}.`, ...lines]];
    }),
  );

  for (const [state, effect] of [
    ['on', 'The studio, or the next export, refits the frames.'],
    ['off', 'The library has no refits now.'],
  ]) {
    libraryCommand(
      learning,
      state!,
      `Switch learning from corrections ${state} for the whole library.`,
    ).action(
      onLibrary(({ library }) => {
        setLearning(library, state === 'on');
        return [{ on: state === 'on' }, [`Learning is ${state}. ${effect}`]];
      }),
    );
  }

  libraryCommand(
    learning,
    'keep <subject>',
    "Store what was learnt from a subject's corrections as a personal model.",
  )
    .option(
      '--model <name>',
      'Start from this model. (default: the one that Annotate last used for the subject)',
    )
    .action(
      onLibrary<{ model?: string }, [string]>(async ({ library, options }, subject) => {
        const scope = subjectScope(subjectNamed(library, subject));
        const model = options.model ?? followedScope(library, scope)?.model;
        if (!model)
          throw new InputError(`Annotate has not opened ${subject} yet. Choose a model with --model.`);
        using models = new PersonalModelCache(library);
        const kept = await keepModel(library, models, scope, { model });
        return [kept, [`Kept "${kept.name}", which the subject now uses.`]];
      }),
    );
}
