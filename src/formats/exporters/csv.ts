import { pointCount } from '../../core/shapes/shape.ts';
import { formatRow } from '../table.ts';
import { roundCoordinate } from '../text.ts';
import { frameNumber, landmarksOf, pathFrom, type DocumentExporter } from './exporter.ts';
import { Spool } from './spool.ts';

type Cell = string | number;

/** JSON, in the spool, writes NaN as null. */
type Row = [before: Cell[], coordinates: (number | null)[], after: Cell[]];

/** One row a face, and one for each frame that has none. The widest scheme sets the number of columns. */
export const csvExporter: DocumentExporter = {
  title: 'CSV',
  holds: { boxes: false, hidden: true, fractions: true, scheme: true, subjects: true, blanks: true },
  grid: 'upright',
  origin: 0,
  async write(frames, target) {
    const records = new Spool<Row>(target.scratch);
    let widest = 0;
    for await (const frame of frames) {
      const { name, media, subject = '', sequence = '' } = frame;
      const start = [name, frameNumber(frame) ?? 1];
      const end = [subject, sequence, media.entry ?? '', pathFrom(target.folder, media.path)];
      const faces = landmarksOf(frame);
      if (faces.length === 0) records.add([[...start, 0, 0], [], ['', '', '', ...end]]);
      faces.forEach(({ scheme, points, hidden = [] }, id) => {
        widest = Math.max(widest, pointCount(points));
        records.add([
          [...start, 1, 1],
          Array.from(points, roundCoordinate),
          [id, scheme, hidden.join(' '), ...end],
        ]);
      });
    }
    const byAxis = <T>(cell: (point: number, axis: number) => T): T[] =>
      Array.from({ length: 2 * widest }, (_, i) => cell(i % widest, Math.floor(i / widest)));
    const names = byAxis((point, axis) => `${'xy'[axis]}_${point}`);
    const extras = ['face_id', 'scheme', 'hidden', 'subject', 'sequence', 'entry', 'path'];
    target.write(formatRow(['file', 'frame', 'success', 'confidence', ...names, ...extras]));
    for await (const [before, coordinates, after] of records.read()) {
      target.write(
        formatRow([...before, ...byAxis((point, axis) => coordinates[2 * point + axis] ?? NaN), ...after]),
      );
    }
  },
};
