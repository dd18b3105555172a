import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import type { SubjectRemoval } from '../../library/removal.ts';
import { plural, table } from '../output.ts';
import { filteredCommand, libraryCommand, onLibrary, requireYes } from './command.ts';
import { registerSplitCommand } from './split.ts';

function removalLines({
  subject,
  frames,
  personalModels,
  runs,
  trainedModels,
  backups,
}: SubjectRemoval): string[] {
  const gone = [
    plural(frames, 'frame'),
    plural(personalModels.length, 'personal model'),
    plural(runs, 'run'),
  ];
  return [
    `Removed subject ${subject}: ${gone.join(', ')}. Source files and exports were not touched.`,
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
    'remove a subject with their labels, thumbnails, runs and personal models',
  )
    .option('--yes', 'go ahead')
    .action(
      onLibrary<{ yes?: boolean }, [string]>(async ({ library, services, options }, name) => {
        const id = services.subjectNamed(library, name);
        requireYes(options, `removes all that the library holds of ${name}, and makes no backup`);
        const removal = await services.removeSubject(library, id);
        return [removal, removalLines(removal)];
      }),
    );

  registerSplitCommand(program);
}
