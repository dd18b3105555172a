import { ADAPTIVE_RED, SDM_GREEN, type ReportPlot, type ReportTable } from '../report/report.ts';
import type { ExperimentRecord } from './result.ts';

const CONTROL_BLUE = '#2166ac';

/** Error against the number of images at J = 1, beside the control: adapting on as many of somebody else's. */
export function learningCurve({ options, result }: ExperimentRecord): {
  plot: ReportPlot;
  table: ReportTable;
} {
  const { rmse, control } = result.groups[0]!;
  const [own, other] = [rmse, control].map((rows) => rows?.map((row) => row[0]!));
  const base = own![0]!;
  const images = options.labels ? 'corrections' : 'unlabelled images';
  const lines = [
    { name: 'The subject’s own', heading: 'Own', colour: ADAPTIVE_RED, values: own! },
    ...(other
      ? [{ name: 'Somebody else’s (control)', heading: 'Control', colour: CONTROL_BLUE, values: other }]
      : []),
  ];
  return {
    plot: {
      name: 'figure-4',
      caption: `Figure 4. Error against the number of ${images}, J = 1`,
      countTitle: `Number of ${images} (τ)`,
      errorTitle: 'Mean RMSE, canonical px',
      counts: result.imageCounts,
      series: [
        { name: 'Not adapted', colour: SDM_GREEN, dotted: true, values: own!.map(() => base) },
        ...lines.map(({ name, colour, values }) => ({ name, colour, values })),
      ],
    },
    table: {
      name: 'table-4',
      caption: `Table 4. Mean RMSE and its change, by the number of ${images}`,
      corner: 'τ',
      columns: lines.flatMap(({ heading }) => [heading, `${heading}, %`]),
      rows: result.imageCounts.map((count, row) => ({
        label: String(count),
        values: lines.flatMap(({ values }) => [values[row]!, 100 * (values[row]! / base - 1)]),
        marked: [],
      })),
      digits: 2,
    },
  };
}
