import type { Figure } from '../report/figure.ts';
import { ADAPTIVE_STYLE, SDM_STYLE } from '../report/marker-styles.ts';
import type { MarkerStyle } from '../report/markers.ts';
import type { ReportTable } from '../report/report.ts';
import type { ExperimentRecord } from './result.ts';

const CONTROL_STYLE: MarkerStyle = { colour: '#5c7cfa', marker: 'diamond' };

/** Error against the number of images at J = 1, beside the control, which adapts on as many of somebody else's. */
export function learningCurve({ options, result }: ExperimentRecord): { figure: Figure; table: ReportTable } {
  const { rmse, control } = result.groups[0]!;
  const base = rmse[0]![0]!;
  const images = options.labels ? 'corrections' : 'unlabelled images';
  const lines = [
    { name: 'The subject’s own', heading: 'Own', markerStyle: ADAPTIVE_STYLE, rows: rmse },
    { name: 'Somebody else’s (control)', heading: 'Control', markerStyle: CONTROL_STYLE, rows: control },
  ].flatMap(({ rows, ...line }) => (rows ? { ...line, values: rows.map((row) => row[0]!) } : []));
  return {
    figure: {
      name: 'figure-4',
      caption: `Figure 4. Error against the number of ${images}, J = 1`,
      kind: 'line',
      x: { title: `Number of ${images} (τ)`, categories: result.imageCounts.map(String) },
      y: { title: 'Mean RMSE, canonical px', digits: 3 },
      series: [
        {
          name: 'Not adapted',
          markerStyle: SDM_STYLE,
          dotted: true,
          points: rmse.map((_, row) => [row, base]),
        },
        ...lines.map(({ name, markerStyle, values }) => ({
          name,
          markerStyle,
          points: [...values.entries()],
        })),
      ],
      readouts: result.imageCounts.map((count) => `τ = ${count}`),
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
