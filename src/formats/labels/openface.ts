import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Face, Metadata } from '../../core/records/frame.ts';
import { listFolderOrNothing, withoutExtension } from '../folder.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { findHeader, openTable, type Header, type Row } from '../table.ts';
import { parseNumber, readHead } from '../text.ts';
import { FILE_COLUMNS } from './boxes.ts';
import {
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  schemeSize,
  type DocumentFormat,
  type Labels,
  type Listed,
} from './label-format.ts';

const KEY = ['x_0'];
/** Rendered faces have `true_yaw` and so on. A column named `yaw` is a tracker's guess, and no metadata. */
const ANGLES = ['yaw', 'pitch', 'roll'];

/** Spelt with its underscore, to tell it from MUCT's `x00` and from a box's `x0`. */
function landmarkHeader(head: string): Header | undefined {
  const header = findHeader(head, KEY);
  return header?.columns.some((name) => /^[xy][_ ]0$/i.test(name)) ? header : undefined;
}

/** OpenFace writes pixels as `x_0` and millimetres as `X_0`, so with both the letter case matters. */
function checkPixelColumns({ columns }: Header): void {
  if (!columns.some((name) => /^z[_ ]0$/i.test(name))) return;
  const count = (spelling: RegExp): number => columns.filter((name) => spelling.test(name)).length;
  const [pixels, millimetres, depths] = [/^[xy]_\d+$/, /^[XY]_\d+$/, /^Z_\d+$/].map(count) as [
    number,
    number,
    number,
  ];
  if (pixels === 0 && millimetres === 2 * depths && depths > 0) {
    throw new InputError('It has points in millimetres only. Run OpenFace with -2Dfp for points in pixels.');
  }
  if (pixels > 0 && millimetres > 0 && (new Set(columns).size < columns.length || depths !== pixels / 2)) {
    throw new InputError(
      'The letter case of its columns was changed, so pixels (x_0) cannot be told from millimetres (X_0).',
    );
  }
}

function faceReader(header: Header): (row: Row) => Face[] {
  checkPixelColumns(header);
  const xs: number[] = [];
  while (header.find(`x_${xs.length}`) >= 0) xs.push(header.find(`x_${xs.length}`));
  const ys = xs.map((_, i) => header.require(`y_${i}`));
  const last = [...xs, ...ys].reduce((a, b) => Math.max(a, b));
  const [success, scheme, hidden] = [header.find('success'), header.find('scheme'), header.find('hidden')];
  return (row) => {
    if (/^(?:0(?:[.,]0*)?|false|no)$/i.test(row.text(success))) return [];
    if (!row.reaches(last)) throw row.fault(last, 'is missing: the row is cut short');
    const points = emptyShape(Math.min(xs.length, schemeSize(row.text(scheme)) ?? xs.length));
    for (let i = 0; 2 * i < points.length; i++) {
      const x = row.number(xs[i]!);
      const y = row.number(ys[i]!);
      if (!Number.isNaN(x + y)) points.set([x, y], 2 * i);
    }
    const covered = row.text(hidden).match(/\d+/g)?.map(Number);
    return [
      faceOf(points, { name: row.text(scheme), hidden: covered?.filter((i) => 2 * i < points.length) }),
    ];
  };
}

function anglesIn(row: Row, columns: (readonly [name: string, column: number])[]): Metadata {
  const angles = columns.map(
    ([name, column]) => [name, parseNumber(row.text(column).replace(',', '.'))] as const,
  );
  return Object.fromEntries(angles.filter((angle): angle is [string, number] => angle[1] !== undefined));
}

function* readListings(path: string): Generator<Listed> {
  const { header, rows } = openTable(path, KEY);
  const facesIn = faceReader(header);
  const file = header.find(...FILE_COLUMNS);
  const [frame, entry, location] = [header.find('frame'), header.find('entry'), header.find('path')];
  const [subject, sequence] = [header.find('subject'), header.find('sequence')];
  const angles = ANGLES.map((name) => [name, header.find(`true_${name}`)] as const).filter(
    ([, column]) => column >= 0,
  );
  for (const row of rows) {
    const labels: Labels = {
      ...facesOrFault(() => facesIn(row)),
      frame: frameIndex(row.text(frame)),
      entry: row.text(entry) || undefined,
      subject: row.text(subject) || undefined,
      sequence: row.text(sequence) || undefined,
      metadata: angles.length > 0 ? anglesIn(row, angles) : undefined,
      // Only our own tables name their files; OpenFace's own are matched by the table's name.
      grid: file >= 0 ? 'upright' : undefined,
    };
    yield { file: row.text(file), path: row.text(location) || undefined, labels };
  }
}

/** The images of the folder `stem` beside the table or beside its folder, as OpenFace's `-fdir` reads them. */
function sequenceImages(path: string, stem: string): string[] | undefined {
  return [stem, join('..', stem)]
    .map((folder) =>
      listFolderOrNothing(join(dirname(path), folder))
        .files.filter((name) => mediaKind(name) === 'image')
        .map((name) => join(folder, name)),
    )
    .find((images) => images.length > 0);
}

/** OpenFace's tables, and the ones that we track and export to, which add a `file` column. */
export const openFace: DocumentFormat = {
  name: 'OpenFace CSV',
  extensions: ['csv', 'tsv'],
  recognises: (head) => landmarkHeader(head) !== undefined,
  read(path, { frameOffset = 0 }) {
    const header = landmarkHeader(readHead(path));
    if (!header || header.find(...FILE_COLUMNS) >= 0) return readListings(path);
    const stem = withoutExtension(basename(path));
    const images = header.find('frame') >= 0 ? sequenceImages(path, stem) : undefined;
    if (!images)
      return [{ file: stem, labels: () => Array.from(readListings(path), ({ labels }) => labels) }];
    return readListings(path).map(({ labels }) => {
      const frame = labels.frame === undefined ? -1 : labels.frame + frameOffset;
      return { file: images[frame] ?? `frame ${frame + 1} of ${stem}`, labels };
    });
  },
};
