import type { Command } from 'commander';
import { splitRequest } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { plural } from '../../../core/wording.ts';
import { collecting, integer, pair } from '../../cli/arguments.ts';
import { filteredCommand, onLibrary } from '../../cli/library-command.ts';
import { runTask } from '../../cli/run-task.ts';
import { readAndSplit } from './splits.ts';

function shareOf(text: string): number {
  const share = Number(text.replace(/%$/, '').replace(',', '.'));
  if (share > 0) return share;
  throw new InputError(`A share is a number above 0, such as 80 or 0.8, not "${text}".`);
}

export function registerSplitCommand(program: Command): void {
  filteredCommand(
    program,
    'split <datasets...>',
    'Assign subjects to splits at random, so that nobody is in two.',
  )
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
    .action(
      onLibrary<{ share?: [string, string][]; seed: number; again?: boolean; quick?: boolean }, [string[]]>(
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
          if (report.withoutSubject) {
            lines.push(
              `Frames with no subject: ${report.withoutSubject}. They were split by sequence or file, which may not keep people apart.`,
            );
          }
          const advice = report.kept ? ['Add --again to reassign all the chosen subjects.'] : [];
          return [report, [...lines, ...report.notes, ...advice]];
        },
      ),
    );
}
