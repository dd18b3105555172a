import type { Command } from 'commander';
import { name as validName } from '../../../contracts/library.ts';
import { plural } from '../../../core/wording.ts';
import { subjectNamed } from '../../cli/filter-options.ts';
import { filteredCommand, libraryCommand, onLibrary } from '../../cli/library-command.ts';
import { table } from '../../cli/output.ts';
import { listSubjects } from '../../store/subjects.ts';
import { registerSubjectRemoval } from '../remove/command.ts';
import { assignFrames, mergeSubjects } from './subjects.ts';

export function registerSubjectCommands(program: Command): void {
  const subjects = program.command('subjects').description('List, merge, reassign and remove subjects.');

  filteredCommand(subjects, 'list [datasets...]', 'List the subjects.').action(
    onLibrary(({ library, filter }, names: string[]) => {
      const all = listSubjects(library, filter(names));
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

  libraryCommand(
    subjects,
    'merge <subjects...>',
    'Merge several subjects into one. Write each as NAME or DATASET/NAME.',
  )
    .requiredOption('--into <subject>', "Keep this subject's name, tags, groups and split.")
    .action(
      onLibrary<{ into: string }, [string[]]>(({ library, options }, names) => {
        const [intoId, ...ids] = [options.into, ...names].map((name) => subjectNamed(library, name));
        const notes = mergeSubjects(library, ids, intoId!);
        return [{ subjectId: intoId, notes }, [`Merged ${names.join(', ')} into ${options.into}.`, ...notes]];
      }),
    );

  filteredCommand(subjects, 'reassign [datasets...]', 'Assign frames to another subject.')
    .requiredOption('--to <name>', 'Assign them to this subject, who is created if new. Give "" for nobody.')
    .action(
      onLibrary<{ to: string }, [string[]]>(async ({ library, options, target }, names) => {
        const { frames, notes } = await assignFrames(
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

  registerSubjectRemoval(subjects);
}
