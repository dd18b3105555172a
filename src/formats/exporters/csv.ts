import { faceAt, type Measurement } from '../../core/measures/interface/measured-face.ts';
import { measureNamed } from '../../core/measures/registry.ts';
import { frameNumber } from '../../core/records/frame.ts';
import { boundingBox, pointCount } from '../../core/shapes/shape.ts';
import { roundConfidence } from '../labels/label-format.ts';
import { Spool } from '../spool.ts';
import { formatRow } from '../table.ts';
import { roundCoordinate } from '../text.ts';
import { pathFrom, type DocumentExporter, type SizedFrame } from './exporter.ts';
import { ColumnNames, flatDetails, type Cells } from './frame-details.ts';

type Cell = string | number;

/** The cells between which the points' columns and the measures' are put, once all rows are known. */
interface Row {
  start: Cell[];
  scheme?: string;
  points?: Float64Array;
  details: Cell[];
  estimates: Cell[];
  maker: Cell[];
  timestamp: number;
}

export const START_COLUMNS = ['file', 'frame', 'success', 'confidence'];
const DETAIL_COLUMNS = ['face_id', 'scheme', 'hidden', 'subject', 'sequence', 'entry', 'path'];
export const MAKER_COLUMNS = ['status', 'author'];

/** A cell for every point's x, then one for every point's y. */
export function byAxis<T>(count: number, cell: (point: number, axis: number) => T): T[] {
  const cells: T[] = [];
  for (const axis of [0, 1]) for (let point = 0; point < count; point++) cells.push(cell(point, axis));
  return cells;
}

export function pointColumns(count: number, prefix = ''): string[] {
  return byAxis(count, (point, axis) => `${prefix}${'xy'[axis]}_${point}`);
}

/** To the microsecond. */
export function timestampCell({ seconds }: { seconds?: number }): number {
  return seconds === undefined ? NaN : Number(seconds.toFixed(6));
}

function fieldNames({ measure }: Measurement): string[] {
  return measureNamed(measure).fields.map(({ name }) => name);
}

/** The estimates of the face with these points or, in a frame without points, of the main face. */
function estimateCells({ measurements = [] }: SizedFrame, points?: Float64Array): Cell[] {
  return measurements.flatMap((one) => {
    const face = points ? faceAt(one.faces, boundingBox(points)) : one.faces[0];
    return fieldNames(one).map((name) => face?.values[name] ?? '');
  });
}

/** One for each face, or one if there is none. */
function rowsOf(frame: SizedFrame, folder: string): Row[] {
  const { name, media, subject = '', sequence = '', status = '', author = '' } = frame;
  const start = [name, frameNumber(frame) ?? 1];
  const place = [sequence, media.entry ?? '', pathFrom(folder, media.path)];
  const faces = frame.faces.filter((face) => face.landmarks);
  if (faces.length === 0)
    return [
      {
        start: [...start, 0, 0],
        details: ['', '', '', subject, ...place],
        estimates: estimateCells(frame),
        maker: ['', ''],
        timestamp: timestampCell(frame),
      },
    ];
  return faces.map(({ landmarks, confidence, id, subject: own }, index) => {
    const { scheme, points, hidden = [] } = landmarks!;
    return {
      start: [...start, 1, roundConfidence(confidence) ?? (status === 'predicted' ? '' : 1)],
      scheme,
      points: points.map(roundCoordinate),
      details: [id ?? index, scheme, hidden.join(' '), own ?? subject, ...place],
      estimates: estimateCells(frame, points),
      maker: [status, author],
      timestamp: timestampCell(frame),
    };
  });
}

/** A column holds one point of one scheme: the commonest scheme has `x_0` and so on, and each other its own. */
export const csvExporter: DocumentExporter = {
  title: 'CSV',
  fileName: 'landmarks.csv',
  holds: { boxes: false, hidden: true, fractions: true, blanks: true, details: true, maker: true },
  grid: 'upright',
  origin: 0,
  mark: 'in the column "status"',
  async write(frames, target) {
    using rows = new Spool<Row & { more: Cells }>();
    const moreColumns = new ColumnNames();
    const schemes = new Map<string, { id: string; count: number; faces: number }>();
    let measureColumns: string[] | undefined;
    for await (const frame of frames) {
      measureColumns ??= frame.measurements?.flatMap(fieldNames);
      const more = moreColumns.note(flatDetails(frame));
      for (const row of rowsOf(frame, target.folder)) {
        rows.add({ ...row, more });
        const { scheme: id, points } = row;
        if (id && points)
          schemes.set(id, { id, count: pointCount(points), faces: (schemes.get(id)?.faces ?? 0) + 1 });
      }
    }
    const [main = { id: '', count: 0 }, ...others] = [...schemes.values()].sort((a, b) => b.faces - a.faces);
    await target.write(
      formatRow([
        ...START_COLUMNS,
        ...pointColumns(main.count),
        ...DETAIL_COLUMNS,
        ...(measureColumns ?? []),
        ...MAKER_COLUMNS,
        ...others.flatMap(({ id, count }) => pointColumns(count, `${id}_`)),
        'timestamp',
        ...moreColumns,
      ]),
    );
    for (const { start, scheme, points, details, estimates, maker, timestamp, more } of rows) {
      const cells = ({ id, count }: typeof main): number[] =>
        byAxis(count, (point, axis) => (id === scheme ? points![2 * point + axis]! : NaN));
      await target.write(
        formatRow([
          ...start,
          ...cells(main),
          ...details,
          ...estimates,
          ...maker,
          ...others.flatMap(cells),
          timestamp,
          ...moreColumns.cellsOf(more),
        ]),
      );
    }
    return others.map(
      ({ id }) =>
        `The columns from x_0 hold the points of ${main.id}. Those of ${id} are in the columns from ${id}_x_0.`,
    );
  },
};
