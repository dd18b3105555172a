import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { landmarksOf, type Frame, type Skipped } from '../../core/records/frame.ts';
import { statOf } from '../folder.ts';
import { LABEL_INDEX_COLUMNS, LABEL_INDEX_NAME, readIndexRows } from '../labels/label-index.ts';
import { frameStem } from '../labels/label-name.ts';
import { formatLjson } from '../labels/ljson.ts';
import { formatPts } from '../labels/pts.ts';
import { Spool } from '../spool.ts';
import { formatRow } from '../table.ts';
import { reasonOf } from '../text.ts';
import { frameNumber, pathFrom, type FolderTarget, type SidecarExporter } from './exporter.ts';

export const ptsExporter: SidecarExporter = {
  title: '.pts',
  holds: { boxes: false, hidden: false, fractions: true, scheme: false, subjects: false, blanks: false },
  grid: 'upright',
  origin: 1,
  missing: 'written as "NaN NaN"',
  extension: 'pts',
  format: (faces) => faces.map(({ points }) => formatPts(points)),
};

export const ljsonExporter: SidecarExporter = {
  title: 'LJSON',
  holds: { boxes: false, hidden: true, fractions: true, scheme: true, subjects: false, blanks: false },
  grid: 'upright',
  origin: 0,
  extension: 'ljson',
  format: (faces) => [formatLjson(faces)],
};

/** `a.pts`, or `a_1.pts` and `a_2.pts`; `a.png.pts` if `a.jpg` took the plain name. */
function freeNames(frame: Frame, count: number, extension: string, target: FolderTarget): string[] {
  const namesFor = (stem: string): string[] =>
    Array.from({ length: count }, (_, i) => `${stem}${count > 1 ? `_${i + 1}` : ''}.${extension}`);
  const plain = namesFor(frameStem(frame));
  // `frameStem` drops one extension, so a second one keeps the picture's own.
  return plain.some((name) => target.has(name))
    ? namesFor(frameStem({ ...frame, name: `${frame.name}.x` }))
    : plain;
}

/** The rows of an earlier export to the same folder are kept for the files that this one left alone. */
function* indexRows(target: FolderTarget, rows: Iterable<string>): Generator<string> {
  yield formatRow(LABEL_INDEX_COLUMNS);
  const path = join(target.folder, LABEL_INDEX_NAME);
  try {
    for (const cells of statOf(path) ? readIndexRows(path) : [])
      if (!target.has(cells[0]!)) yield formatRow(cells);
  } catch (error) {
    throw new InputError(`${path}: ${reasonOf(error)}`);
  }
  yield* rows;
}

/**
 * Writes each frame's files, and an index of their pictures unless the files' places say it all. `refuse` is told
 * of a frame whose names are taken. Returns whether there is an index.
 */
export async function writeSidecars(
  exporter: SidecarExporter,
  frames: AsyncIterable<Frame>,
  target: FolderTarget,
  refuse: (frame: Frame, skipped: Skipped) => void,
): Promise<boolean> {
  using rows = new Spool<string>();
  let needsIndex = false;
  for await (const frame of frames) {
    const { name, media } = frame;
    const faces = landmarksOf(frame);
    if (faces.length === 0) continue;
    const contents = exporter.format(faces);
    const names = freeNames(frame, contents.length, exporter.extension, target);
    const taken = names.find((label) => target.has(label));
    const refusal = taken
      ? target.add(taken, '', media.path)
      : names.map((label, i) => target.add(label, contents[i]!, media.path)).find(Boolean);
    if (refusal) {
      refuse(frame, refusal);
      continue;
    }
    const path = pathFrom(target.folder, media.path);
    // `a_1.pts` could also be the label of `a_1.jpg`.
    needsIndex ||= path !== name || media.entry !== undefined || names.length > 1;
    for (const label of names) rows.add(formatRow([label, name, frameNumber(frame), media.entry, path]));
  }
  if (!needsIndex) return false;
  target.add(LABEL_INDEX_NAME, indexRows(target, rows), target.folder);
  return true;
}
