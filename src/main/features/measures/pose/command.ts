import type { Command } from 'commander';
import { ANGLES, POSE, type Angle } from '../../../../core/measures/pose/measure.ts';
import { footnotes } from '../../../../core/report/report.ts';
import { plural } from '../../../../core/wording.ts';
import { choice, collecting } from '../../../cli/arguments.ts';
import { libraryCommand } from '../../../cli/library-command.ts';
import { addReportOptions, tableLines, writeReport, type ReportFlags } from '../../../cli/report-lines.ts';
import { includeSeenOption } from '../../../cli/score-lines.ts';
import { poseReport } from './report.ts';
import { comparePoses } from './scores.ts';

const METHODS = Object.keys(POSE.methods);

interface Options extends ReportFlags {
  method?: string[];
  reverse?: Angle[];
  includeSeen?: boolean;
}

export function registerPoseReport(program: Command): void {
  addReportOptions(
    libraryCommand(program, 'pose-report [datasets...]')
      .description('Score estimated head poses against true angles.')
      .filters(),
  )
    .option(
      '--method <method>',
      `Score only ${METHODS.join(' or ')}. The default is every method that has estimated these frames.`,
      collecting(choice(METHODS)),
    )
    .option(
      '--reverse <angle>',
      'The dataset gives this angle the opposite sign. Repeat for several.',
      collecting(choice(ANGLES)),
    )
    .option(...includeSeenOption)
    .run<Options, [string[]]>(async ({ library, options, filter }, names) => {
      const { method: methods, reverse: reversed = [], includeSeen } = options;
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
        ...(await writeReport(options, () => report)).lines,
      ];
      return [comparison, lines];
    });
}
