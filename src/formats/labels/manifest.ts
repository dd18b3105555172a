import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Face, Provenance } from '../../core/records/frame.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { statOf } from '../../files/paths.ts';
import { openTable } from '../table.ts';
import { reasonOf, roundCoordinate } from '../text.ts';
import {
  faceOf,
  confidenceOf,
  provenanceOf,
  roundConfidence,
  withConfidence,
  type Labels,
} from './label-format.ts';

/** A `.pts` file has room for points only, so this table in the same folder says the rest. */
export const MANIFEST_NAME = 'lineament-manifest.csv';
export const MANIFEST_COLUMNS = [
  'label_file',
  'status',
  'author',
  'confidence',
  'scheme',
  'predicted_points',
];

interface Entry extends Provenance {
  confidence?: number;
  scheme: string;
  predicted: Float32Array;
}

/** Returns a label file's row. A prediction's points are repeated there, so that a later edit can be detected. */
export function manifestCells(
  name: string,
  face: Face,
  { status, author }: Provenance,
): (string | number | undefined)[] {
  const { scheme, points } = face.landmarks!;
  // The points are rounded from what the 1-based file holds, so that reading it gives the same digits.
  const digits = (value: number): string => (roundCoordinate(value + 1) - 1).toFixed(2);
  const predicted = status === 'predicted' ? Array.from(points, digits) : [];
  return [name, status, author, roundConfidence(face.confidence), scheme, predicted.join(' ')];
}

/** Yields the cells of each row, in the order of `MANIFEST_COLUMNS`. */
export function readManifestRows(path: string): Iterable<string[]> {
  const { header, rows } = openTable(path, ['label_file']);
  const columns = MANIFEST_COLUMNS.map((name) => header.require(name));
  return rows.map((row) => columns.map((column) => row.text(column)));
}

/** Makes a key from the points. It cannot be equal to a file's name. */
function pointsKey(points: ArrayLike<number>): string {
  return `/${Array.from(points, (value) => Number(value.toFixed(2))).join()}`;
}

function readEntries(path: string): Map<string, Entry> | InputError {
  const entries = new Map<string, Entry>();
  try {
    for (const [name = '', status, author, confidence, scheme = '', points = ''] of readManifestRows(path)) {
      const entry = {
        ...provenanceOf(status, author),
        confidence: confidenceOf(confidence?.replace(',', '.')),
        scheme,
        predicted: Float32Array.from(points.match(/\S+/g) ?? [], Number),
      };
      entries.set(name.normalize(), entry);
      if (entry.predicted.length > 0) entries.set(pointsKey(points.trim().split(/\s+/).map(Number)), entry);
    }
    return entries;
  } catch (error) {
    return new InputError(
      `It may be an unchecked prediction, but the ${MANIFEST_NAME} beside it cannot be read. ${reasonOf(error)}`,
    );
  }
}

/** A folder's label files are read one after another, so the last manifest is kept. */
let last: { stamp: string; entries: Map<string, Entry> | InputError } | undefined;

/** A prediction whose file was renamed is still known by its points. */
function entryOf(labelPath: string, points: Shape): Entry | undefined {
  const path = join(dirname(labelPath), MANIFEST_NAME);
  const stat = statOf(path);
  if (!stat) return undefined;
  const stamp = `${path} ${stat.ino} ${stat.size} ${stat.mtimeMs}`;
  if (last?.stamp !== stamp) last = { stamp, entries: readEntries(path) };
  if (last.entries instanceof InputError) throw last.entries;
  const named = last.entries.get(basename(labelPath).normalize());
  if (named && !isEdited(points, named.predicted)) return named;
  return last.entries.get(pointsKey(points)) ?? named;
}

/** A tool that only saves the file again may round it, to a decimal or to whole pixels. That is no edit. */
function isEdited(points: Shape, predicted: Float32Array): boolean {
  if (predicted.length === 0) return false;
  const tolerance = points.every((value) => Number.isInteger(value) || Number.isNaN(value)) ? 1 : 0.1;
  const moved = (value: number, i: number): boolean =>
    Number.isNaN(value) !== Number.isNaN(predicted[i]) || Math.abs(value - predicted[i]!) > tolerance;
  return points.length !== predicted.length || points.some(moved);
}

/** Adds to the labels of the `.pts` file at `path` what the manifest beside it says of them. */
export function withManifest(path: string, labels: Labels): Labels {
  const points = labels.faces[0]?.landmarks?.points;
  const entry = points && /\.pts$/i.test(path) ? entryOf(path, points) : undefined;
  if (!points || !entry) return labels;
  const { scheme, predicted, confidence, ...provenance } = entry;
  const face = faceOf(points, { name: scheme });
  if (isEdited(points, predicted)) return { ...labels, grid: 'upright', faces: [face] };
  return { ...labels, ...provenance, grid: 'upright', faces: [withConfidence(face, confidence)] };
}
