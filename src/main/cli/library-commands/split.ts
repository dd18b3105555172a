import type { Command } from 'commander';
import { splitRequest } from '../../../contracts/library.ts';
import { collecting, integer, pair } from '../arguments.ts';
import { plural } from '../output.ts';
import { filteredCommand, onLibrary } from './command.ts';

export function registerSplitCommand(program: Command): void {
  filteredCommand(program, 'split <datasets...>', 'deal subjects into splits, so that nobody is in two')
    .option(
      '--share <name=share>',
      'a split and its share; repeat for each (default: train=80 and test=20)',
      collecting(pair),
    )
    .option('--seed <n>', 'one seed gives one split', integer, 1)
    .action(
      onLibrary<{ share?: [string, string][]; seed: number }, [string[]]>(
        async ({ library, services, options, filter }, names) => {
          const shares =
            options.share && Object.fromEntries(options.share.map(([name, share]) => [name, Number(share)]));
          const report = await services.splitSubjects(
            library,
            splitRequest.parse({ filter: filter(names), shares, seed: options.seed }),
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
          return [report, lines];
        },
      ),
    );
}
