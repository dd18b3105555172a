import type { Command } from 'commander';
import { name as validName, splitRequest } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { plural } from '../../../core/wording.ts';
import { collecting, integer, pair } from '../../cli/arguments.ts';
import { subjectNamed } from '../../cli/filter-options.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { table } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { listSubjects } from '../../store/subjects.ts';
import { registerSubjectRemoval } from '../remove/command.ts';
import { readAndSplit } from './splits.ts';
import { assignFrames, mergeSubjects } from './subjects.ts';

export function registerSubjectCommands(program: Command): void {
  const subjects = program.command('subjects').description('List, merge, reassign and remove subjects.');

  libraryCommand(subjects, 'list [datasets...]')
    .description('List the subjects.')
    .filters()
    .run(({ library, filter }, names: string[]) => {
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
    });

  libraryCommand(subjects, 'merge <subjects...>')
    .description('Merge several subjects into one. Write each as NAME or DATASET/NAME.')
    .requiredOption('--into <subject>', "Keep this subject's name, tags, groups and split.")
    .run<{ into: string }, [string[]]>(({ library, options }, names) => {
      const [intoId, ...ids] = [options.into, ...names].map((name) => subjectNamed(library, name));
      const notes = mergeSubjects(library, ids, intoId!);
      return [{ subjectId: intoId, notes }, `Merged ${names.join(', ')} into ${options.into}.`, notes];
    });

  libraryCommand(subjects, 'reassign [datasets...]')
    .description('Assign frames to another subject.')
    .filters()
    .requiredOption('--to <name>', 'Assign them to this subject, who is created if new. Give "" for nobody.')
    .run<{ to: string }, [string[]]>(async ({ library, options, target }, names) => {
      const { frames, notes } = await assignFrames(
        library,
        target(names),
        options.to ? validName.parse(options.to) : null,
      );
      return [{ frames, notes }, `Gave ${plural(frames, 'frame')} to ${options.to || 'nobody'}.`, notes];
    });

  registerSubjectRemoval(subjects);
}

function shareOf(text: string): number {
  const share = Number(text.replace(/%$/, '').replace(',', '.'));
  if (share > 0) return share;
  throw new InputError(`A share is a number above 0, such as 80 or 0.8, not "${text}".`);
}

export function registerSplitCommand(program: Command): void {
  libraryCommand(program, 'split <datasets...>')
    .description('Assign subjects to splits at random, so that nobody is in two.')
    .filters()
    .option(
      '--share <name=share>',
      'Name a split and its share. Repeat the option for each split. (default: train=80 and test=20)',
      collecting(pair),
    )
    .option('--seed <n>', 'Set the random seed. The same seed gives the same splits.', integer, 1)
    .option('--again', 'Also reassign the subjects who are already in a split.')
    .option(
      '--quick',
      'Do not read the pictures. Copies are then sure to stay in one split only if their files are identical.',
    )
    .run<{ share?: [string, string][]; seed: number; again?: boolean; quick?: boolean }, [string[]]>(
      async ({ library, options, filter }, names) => {
        const shares =
          options.share && Object.fromEntries(options.share.map(([name, share]) => [name, shareOf(share)]));
        const report = await readAndSplit(
          library,
          splitRequest.parse({ ...options, filter: filter(names), shares }),
          (request) => runTask(library, 'check', request),
        );
        const lines = report.splits.map(
          ({ name, subjects, frames }) =>
            `${name}: ${plural(subjects, 'subject')}, ${plural(frames, 'frame')}`,
        );
        const withoutSubject =
          report.withoutSubject &&
          `Frames with no subject: ${report.withoutSubject}. They were split by sequence or file, which may not keep people apart.`;
        const advice = report.kept && 'Add --again to reassign all the chosen subjects.';
        return [report, lines, withoutSubject, report.notes, advice];
      },
    );
}
