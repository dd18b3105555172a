import type { Command } from 'commander';
import { page, type Page } from '../../../contracts/library.ts';
import { plural } from '../../../core/wording.ts';
import { integer } from '../../cli/arguments.ts';
import { libraryCommand } from '../../cli/library-command.ts';
import { frameTitle, skippedLines, table } from '../../cli/output.ts';
import { runTask } from '../../cli/run-task.ts';
import { listDuplicates } from './duplicates.ts';

export function registerDuplicatesCommand(program: Command): void {
  libraryCommand(program, 'duplicates [datasets...]')
    .description('Find copies of pictures, including resized and re-encoded ones.')
    .filters()
    .paged()
    .option(
      '--distance <bits>',
      'Compare pictures whose perceptual hashes differ in at most this many of 64 bits, up to 7.',
      integer,
      4,
    )
    .run<Page & { distance: number }, [string[]]>(async ({ library, options, filter }, names) => {
      const span = page.parse(options);
      const report = await runTask(library, 'duplicates', {
        filter: filter(names),
        distance: options.distance,
      });
      const { groups } = listDuplicates(library, span);
      const rows = groups.flatMap(({ exact, frames }, i) =>
        frames.map((frame) => ({
          group: span.offset + i + 1,
          kind: exact ? 'exact' : 'near',
          id: frame.id,
          frame: frameTitle(frame),
          subject: frame.subject,
          split: frame.split,
        })),
      );
      const summary = `${plural(report.groups, 'group')} among ${plural(report.frames, 'frame')}.`;
      return [
        { ...report, listed: groups },
        table(rows, 'No duplicates to list.'),
        summary,
        skippedLines(report),
      ];
    });
}
