import { basename } from 'node:path';
import type { Command } from 'commander';
import { comparisonRequest, groupingName, type ResultsRequest } from '../../../contracts/comparison.ts';
import { InputError } from '../../../core/errors.ts';
import type { ErrorMetric } from '../../../core/metrics/error-metrics.ts';
import type { ResultsReport } from '../track/imported-runs.ts';
import { absolute, choice, collecting, integer } from '../../cli/arguments.ts';
import { breakdownLines, comparisonLines } from './lines.ts';
import { plural, skippedLines } from '../../cli/output.ts';
import { includeSeenOption } from '../../cli/score-lines.ts';
import { filteredCommand, onLibrary } from '../../cli/library-command.ts';

const METRICS = {
  nme: 'nme',
  rmse: 'all',
  'eye-corners': 'eyeCorners',
  'mouth-corners': 'mouthCorners',
} satisfies Record<string, ErrorMetric>;
const metricNames = Object.keys(METRICS);

interface CompareOptions {
  dataset?: string[];
  reference?: string;
  labeller?: string;
  includeSeen?: boolean;
  by?: string[];
  measure: keyof typeof METRICS;
  out?: string;
  overwrite?: boolean;
}

type ResultsOptions = ResultsRequest['options'] & { name?: string; partial?: boolean };

export function registerCompareCommand(program: Command): void {
  filteredCommand(
    program,
    'compare',
    "score runs on the labelled frames that they share, or two people's labels",
  )
    .argument('[runs...]', "the runs' ids; differences are from the first", collecting(integer))
    .option('--dataset <name>', 'this dataset; repeat for several', collecting(String))
    .option('--reference <author>', 'in place of runs: whose labels count as right')
    .option('--labeller <author>', 'and whose labels are scored against them')
    .option(
      '--by <field>',
      'break down by subject, sequence, dataset, split, head-yaw, pose.class, or a group, tag or metadata field; repeat for several',
      collecting(String),
    )
    .option('--measure <name>', `what --by shows: ${metricNames.join(', ')}`, choice(metricNames), 'nme')
    .option(...includeSeenOption)
    .option('--out <dir>', 'write the tables (CSV, LaTeX), curves (SVG, PNG) and report.html', absolute)
    .option('--overwrite', 'replace files that are there')
    .action(
      onLibrary<CompareOptions, [number[]]>(async ({ library, options, filter }, runIds) => {
        const analysis = await import('./services.ts');
        const { reference, labeller, includeSeen, out, overwrite } = options;
        const people = reference !== undefined && labeller !== undefined;
        if (people === runIds.length > 0 || (!people && (reference ?? labeller) !== undefined)) {
          throw new InputError('Name runs, or both --reference and --labeller.');
        }
        const authors = people ? await analysis.knownAuthors(library, [reference, labeller]) : undefined;
        const request = comparisonRequest.parse({
          runIds,
          authors,
          includeSeen,
          filter: filter(options.dataset ?? []),
        });
        const groupings = (options.by ?? []).map((text) =>
          analysis.groupingNamed(library, request.filter, text),
        );
        const metric = METRICS[options.measure];
        const comparison = await analysis.compare(library, request);
        const table = await analysis.faceTable(library, request);
        const lines = [comparisonLines(comparison)];
        const breakdowns = [];
        for (const by of groupings) {
          const rows = await analysis.breakdown(library, table, by, metric);
          breakdowns.push({ by, measure: metric, rows });
          lines.push(breakdownLines(comparison, groupingName(by), metric, rows));
        }
        if (out) {
          const report = await analysis.comparisonReport(library, request, [
            { kind: 'subject' },
            ...groupings,
          ]);
          const { files } = await analysis.runJob('report', { report, out, overwrite });
          lines.push(['', `Wrote ${plural(files.length, 'file')} to ${out}.`]);
        }
        return [{ ...comparison, breakdowns }, lines.flat()];
      }),
    );
}

function resultsLines(report: ResultsReport, partial: boolean): string[] {
  const { run, formats, matched, absent, absentNames, outside } = report;
  const fate = partial ? 'Left out' : 'Counted as not found (--partial leaves them out)';
  return [
    `Made run ${run.id}, ${run.name}: results for ${plural(matched, 'frame')} (${formats.join(', ')}; ${run.scheme}).`,
    ...(absent
      ? [
          `${fate}: ${plural(absent, 'frame')} without a result, such as ${absentNames.slice(0, 3).join(', ')}.`,
        ]
      : []),
    ...(outside ? [`Not kept: results for ${plural(outside, 'frame')} outside the selection.`] : []),
    ...skippedLines(report),
  ];
}

/** `runs` is the command that it goes under. */
export function registerResultsImport(runs: Command): void {
  filteredCommand(runs, 'import', "make a run of another tool's results")
    .argument('<results>', 'a file or a folder; the images need not be beside it', absolute)
    .argument('<datasets...>', 'what the tool was run on')
    .option('--name <name>', "the run's name")
    .option('--partial', 'leave out frames without a result, which otherwise count as not found')
    .option('--scheme <id>', 'what the points mean, if their number does not say')
    .option('--origin <0|1>', 'the number that the results give the first pixel', (text) =>
      Number(choice(['0', '1'])(text)),
    )
    .option('--frame-offset <n>', "added to a result's frame number to find its frame", integer)
    .action(
      onLibrary<ResultsOptions, [string, string[]]>(
        async ({ library, services, options, filter }, path, names) => {
          const { name = basename(path), partial = false, origin, frameOffset, scheme } = options;
          const request = {
            path,
            name,
            partial,
            filter: filter(names),
            options: { origin, frameOffset, scheme },
          };
          const report = await services.runTask(library, 'results', request);
          return [report, resultsLines(report, partial)];
        },
      ),
    );
}
