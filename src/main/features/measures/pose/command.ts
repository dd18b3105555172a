import type { Command } from 'commander';
import { poseMethods, type PoseMethod } from '../../../../contracts/pose-job.ts';
import { footnotes } from '../../../../core/report/report.ts';
import { ANGLES, type Angle } from '../../../../core/measures/pose/pose-tally.ts';
import { absolute, choice, collecting } from '../../../cli/arguments.ts';
import { plural } from '../../../cli/output.ts';
import { tableLines } from '../../../cli/report-lines.ts';
import { includeSeenOption } from '../../../cli/score-lines.ts';
import { filteredCommand, onLibrary } from '../../../cli/library-command.ts';

interface Options {
  method?: PoseMethod[];
  reverse?: Angle[];
  includeSeen?: boolean;
  out?: string;
  overwrite?: boolean;
}

export function registerPoseReport(program: Command): void {
  filteredCommand(program, 'pose-report [datasets...]', 'score estimated head poses against true angles')
    .option(
      '--method <method>',
      `${poseMethods.join(' or ')} (default: all that have estimated these frames)`,
      collecting(choice(poseMethods)),
    )
    .option(
      '--reverse <angle>',
      'the dataset counts this angle the other way; repeat for several',
      collecting(choice(ANGLES)),
    )
    .option(...includeSeenOption)
    .option('--out <dir>', 'write the tables (CSV, LaTeX) and report.html', absolute)
    .option('--overwrite', 'replace files that are there')
    .action(
      onLibrary<Options, [string[]]>(async ({ library, options, filter }, names) => {
        const { comparePoses, poseReport, runJob } = await import('../../compare/services.ts');
        const { method: methods, reverse: reversed = [], includeSeen, out, overwrite } = options;
        const comparison = await comparePoses(library, {
          filter: filter(names),
          methods,
          reversed,
          includeSeen,
        });
        const report = poseReport(comparison);
        const lines = [
          `${plural(comparison.frames, 'frame')} of ${comparison.datasets.join(', ')}`,
          '',
          ...report.tables.flatMap(tableLines),
          ...footnotes(report),
        ];
        if (out) {
          const { files } = await runJob('report', { report, out, overwrite });
          lines.push(`Wrote ${plural(files.length, 'file')} to ${out}.`);
        }
        return [comparison, lines];
      }),
    );
}
