import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import type { SubjectRemoval } from '../remove/removal.ts';
import { plural, table } from '../../cli/output.ts';
import { filteredCommand, libraryCommand, onLibrary, requireYes } from '../../cli/library-command.ts';
import { registerSplitCommand } from './split-command.ts';

/** As in "3 frames, 1 personal model, 2 runs". */
function removalSummary({ frames, twins, personalModels, runs, ownFiles }: SubjectRemoval): string {
  return [
    plural(frames, 'frame') + (twins ? ` (${twins} of them in other datasets)` : ''),
    plural(personalModels.length, 'personal model'),
    plural(runs, 'run'),
    ...(ownFiles
      ? [`${plural(ownFiles, 'recorded, dropped or rendered file')} in the library's folder`]
      : []),
  ].join(', ');
}

function removalLines(removal: SubjectRemoval): string[] {
  const { subject, sourceFiles, sharedFiles, trainedModels, cleanedBackups, deletedBackups, backups } =
    removal;
  return [
    `Removed subject ${subject}: ${removalSummary(removal)}.`,
    ...(cleanedBackups.length ? [`Removed them from ${plural(cleanedBackups.length, 'backup')} too.`] : []),
    ...deletedBackups.map((backup) => `Deleted the damaged backup ${backup}, which may have held them.`),
    sourceFiles
      ? 'Source files and exports were not touched. The library keeps their name and paths, so that an import leaves them out.'
      : 'Exports were not touched.',
    ...sharedFiles.map((file) => `${file} stays, since other people's frames are in it.`),
    ...trainedModels.map((model) => `The model ${model} was trained on this subject, and stays.`),
    ...backups.map(
      (backup) => `The backup ${backup} still holds this subject's file names, labels and predictions.`,
    ),
  ];
}

export function registerSubjectCommands(program: Command): void {
  const subjects = program.command('subjects').description('list, merge, reassign and remove subjects');

  filteredCommand(subjects, 'list [datasets...]', 'list subjects').action(
    onLibrary(({ library, services, filter }, names: string[]) => {
      const all = services.listSubjects(library, filter(names));
      const rows = all.map(({ dataset, name, frames, labelled, split, tags, groups }) => ({
        dataset,
        subject: name,
        frames,
        labelled,
        split,
        tags: tags.join(', '),
        groups: Object.entries(groups)
          .map((group) => group.join('='))
          .join(', '),
      }));
      return [all, table(rows, 'No subjects.')];
    }),
  );

  libraryCommand(subjects, 'merge <subjects...>', 'make subjects one; write each as NAME or DATASET/NAME')
    .requiredOption('--into <subject>', 'the subject whose name and marks stay')
    .action(
      onLibrary<{ into: string }, [string[]]>(({ library, services, options }, names) => {
        const [intoId, ...ids] = [options.into, ...names].map((name) => services.subjectNamed(library, name));
        const notes = services.mergeSubjects(library, ids, intoId!);
        return [{ subjectId: intoId, notes }, [`Merged ${names.join(', ')} into ${options.into}.`, ...notes]];
      }),
    );

  filteredCommand(subjects, 'reassign [datasets...]', 'give frames to another subject')
    .requiredOption('--to <name>', 'the subject, made if it is new; "" for nobody')
    .action(
      onLibrary<{ to: string }, [string[]]>(async ({ library, services, options, target }, names) => {
        const { frames, notes } = await services.assignFrames(
          library,
          target(names),
          options.to ? validName.parse(options.to) : null,
        );
        return [
          { frames, notes },
          [`Gave ${plural(frames, 'frame')} to ${options.to || 'nobody'}.`, ...notes],
        ];
      }),
    );

  libraryCommand(
    subjects,
    'remove <subject>',
    'remove all that the library and its backups hold of a subject',
  )
    .option('--keep-backups', 'leave their labels in the backups')
    .option('--yes', 'go ahead')
    .action(
      onLibrary<{ yes?: boolean; keepBackups?: boolean }, [string]>(
        async ({ library, services, options }, name) => {
          const id = services.subjectNamed(library, name);
          if (!options.yes) {
            const { previewRemoval } = await import('../remove/removal.ts');
            const preview = await previewRemoval(library, id, options);
            const backups = preview.cleanedBackups.length + preview.deletedBackups.length;
            const also = backups ? `, and clears them from ${plural(backups, 'backup')}` : '';
            requireYes(options, `deletes subject ${name} for good, with ${removalSummary(preview)}${also}`);
          }
          const removal = await services.removeSubject(library, id, options);
          return [removal, removalLines(removal)];
        },
      ),
    );

  registerSplitCommand(program);
}
