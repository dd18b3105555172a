import { dirname, resolve } from 'node:path';
import { findHeader, readRows } from '../table.ts';
import { frameIndex, type DocumentFormat, type Listing } from './label-format.ts';
import { readSidecar, sidecarFormatOf } from './sidecar-formats.ts';

/** An exported folder of `.pts` or LJSON files says in this table where its pictures are. */
export const LABEL_INDEX_NAME = 'lineament-index.csv';
export const LABEL_INDEX_COLUMNS = ['label_file', 'file', 'frame', 'entry', 'path'];
const KEY = ['label_file'];

/** The cells of each row, in the order of `LABEL_INDEX_COLUMNS`. */
export function readIndexRows(path: string, take: (cells: string[]) => void): void {
  readRows(path, KEY, (header) => {
    const columns = LABEL_INDEX_COLUMNS.map((name) => header.require(name));
    return (row) => take(columns.map((column) => row.text(column)));
  });
}

export const labelIndex: DocumentFormat = {
  name: 'Lineament export',
  extensions: ['csv'],
  recognises: (head) => findHeader(head, KEY)?.columns.join() === LABEL_INDEX_COLUMNS.join(),
  read(path) {
    const listings: Listing[] = [];
    readIndexRows(path, ([label = '', file = '', frame, entry, location]) => {
      const format = sidecarFormatOf(label);
      const place = { frame: frameIndex(frame), entry: entry || undefined, grid: 'upright' as const };
      if (!format) return void listings.push({ file, path: location, labels: { ...place, faces: [] } });
      const sidecar = resolve(dirname(path), label);
      listings.push({
        file,
        path: location,
        sidecar,
        labels: () => [{ ...readSidecar(sidecar, format), ...place }],
      });
    });
    return listings;
  },
};
