import { pointCount } from '../../core/shapes/shape.ts';
import { Spool } from '../spool.ts';
import { formatRow } from '../table.ts';
import { roundCoordinate } from '../text.ts';
import { frameNumber, pathFrom, type DocumentExporter } from './exporter.ts';

type Cell = string | number;

type Row = [before: Cell[], coordinates: ArrayLike<number>, after: Cell[]];

/** One row a face, and one for each frame that has none. The widest scheme sets the number of columns. */
export const csvExporter: DocumentExporter = {
  title: 'CSV',
  holds: { boxes: false, hidden: true, fractions: true, scheme: true, subjects: true, blanks: true },
  grid: 'upright',
  origin: 0,
  async write(frames, target) {
    using records = new Spool<Row>();
    let widest = 0;
    for await (const frame of frames) {
      const { name, media, subject = '', sequence = '' } = frame;
      const start = [name, frameNumber(frame) ?? 1];
      const end = [subject, sequence, media.entry ?? '', pathFrom(target.folder, media.path)];
      const faces = frame.faces.flatMap(({ landmarks, confidence = 1 }) =>
        landmarks ? { ...landmarks, confidence } : [],
      );
      if (faces.length === 0) records.add([[...start, 0, 0], [], ['', '', '', ...end]]);
      faces.forEach(({ scheme, points, hidden = [], confidence }, id) => {
        widest = Math.max(widest, pointCount(points));
        records.add([
          [...start, 1, Number(confidence.toFixed(3))],
          points.map(roundCoordinate),
          [id, scheme, hidden.join(' '), ...end],
        ]);
      });
    }
    const byAxis = <T>(cell: (point: number, axis: number) => T): T[] =>
      Array.from({ length: 2 * widest }, (_, i) => cell(i % widest, Math.floor(i / widest)));
    const names = byAxis((point, axis) => `${'xy'[axis]}_${point}`);
    const extras = ['face_id', 'scheme', 'hidden', 'subject', 'sequence', 'entry', 'path'];
    await target.write(formatRow(['file', 'frame', 'success', 'confidence', ...names, ...extras]));
    for (const [before, coordinates, after] of records) {
      await target.write(
        formatRow([...before, ...byAxis((point, axis) => coordinates[2 * point + axis] ?? NaN), ...after]),
      );
    }
  },
};
