import { dirname, resolve } from 'node:path';
import { findHeader, openTable } from '../table.ts';
import { frameIndex, type DocumentFormat } from './label-format.ts';
import { sidecarFormatOf } from './sidecar-formats.ts';

/** An exported folder of `.pts` or LJSON files says in this table where its pictures are. */
export const LABEL_INDEX_NAME = 'lineament-index.csv';
export const LABEL_INDEX_COLUMNS = ['label_file', 'file', 'frame', 'entry', 'path'];
const KEY = ['label_file'];

/** The cells of each row, in the order of `LABEL_INDEX_COLUMNS`. */
export function readIndexRows(path: string): Iterable<string[]> {
  const { header, rows } = openTable(path, KEY);
  const columns = LABEL_INDEX_COLUMNS.map((name) => header.require(name));
  return rows.map((row) => columns.map((column) => row.text(column)));
}

export const labelIndex: DocumentFormat = {
  name: 'Lineament export',
  extensions: ['csv'],
  recognises: (head) => findHeader(head, KEY)?.columns.join() === LABEL_INDEX_COLUMNS.join(),
  *read(path) {
    for (const [label = '', file = '', frame, entry, location] of readIndexRows(path)) {
      yield {
        file,
        path: location,
        sidecar: sidecarFormatOf(label) && resolve(dirname(path), label),
        labels: { faces: [], frame: frameIndex(frame), entry: entry || undefined, grid: 'upright' },
      };
    }
  },
};
