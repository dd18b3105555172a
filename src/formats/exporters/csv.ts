import { onOneHead } from '../../core/pose/same-head.ts';
import { boundingBox, pointCount } from '../../core/shapes/shape.ts';
import { Spool } from '../spool.ts';
import { formatRow } from '../table.ts';
import { roundCoordinate } from '../text.ts';
import { frameNumber, pathFrom, type DocumentExporter } from './exporter.ts';
import { POSE_COLUMNS, poseCells } from './pose-cells.ts';

type Cell = string | number;

type Row = [before: Cell[], coordinates: ArrayLike<number>, after: Cell[], pose?: Cell[]];

/** One row a face, and one for each frame that has none. The widest scheme sets the number of columns.
 * If there are poses, each goes on the row of the face that it was estimated on. */
export const csvExporter: DocumentExporter = {
  title: 'CSV',
  holds: { boxes: false, hidden: true, fractions: true, scheme: true, subjects: true, blanks: true },
  grid: 'upright',
  origin: 0,
  async write(frames, target) {
    using records = new Spool<Row>();
    let widest = 0;
    let posed = false;
    for await (const frame of frames) {
      const { name, media, head, subject = '', sequence = '' } = frame;
      const start = [name, frameNumber(frame) ?? 1];
      const end = [subject, sequence, media.entry ?? '', pathFrom(target.folder, media.path)];
      const faces = frame.faces.flatMap(({ landmarks, confidence = 1 }) =>
        landmarks ? { ...landmarks, confidence } : [],
      );
      const pose = head && poseCells(head).map((cell) => cell!);
      posed ||= Boolean(head);
      if (faces.length === 0) records.add([[...start, 0, 0], [], ['', '', '', ...end], pose]);
      faces.forEach(({ scheme, points, hidden = [], confidence }, id) => {
        widest = Math.max(widest, pointCount(points));
        records.add([
          [...start, 1, Number(confidence.toFixed(3))],
          points.map(roundCoordinate),
          [id, scheme, hidden.join(' '), ...end],
          !head?.box || onOneHead(head.box, boundingBox(points)) ? pose : undefined,
        ]);
      });
    }
    const byAxis = <T>(cell: (point: number, axis: number) => T): T[] =>
      Array.from({ length: 2 * widest }, (_, i) => cell(i % widest, Math.floor(i / widest)));
    const names = byAxis((point, axis) => `${'xy'[axis]}_${point}`);
    const extras = [
      'face_id',
      'scheme',
      'hidden',
      'subject',
      'sequence',
      'entry',
      'path',
      ...(posed ? POSE_COLUMNS : []),
    ];
    const noPose = posed ? poseCells(undefined) : [];
    await target.write(formatRow(['file', 'frame', 'success', 'confidence', ...names, ...extras]));
    for (const [before, coordinates, after, pose] of records) {
      await target.write(
        formatRow([
          ...before,
          ...byAxis((point, axis) => coordinates[2 * point + axis] ?? NaN),
          ...after,
          ...(pose ?? noPose),
        ]),
      );
    }
  },
};
