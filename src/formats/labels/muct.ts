import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import { findHeader, openTable, type Header, type Row } from '../table.ts';
import { emptyShape, faceOf, facesOrFault, type DocumentFormat, type Listed } from './label-format.ts';

const SAMPLE_ROWS = 100;
const MIRRORED = 'mirrored copies, which MUCT leaves to its users to make';

function pointColumns(header: Header): number[] {
  const columns: number[] = [];
  for (let point = 0; ; point++) {
    const number = String(point).padStart(2, '0');
    if (header.find(`x${number}`) < 0) return columns;
    columns.push(header.require(`x${number}`), header.require(`y${number}`));
  }
}

function faceIn(row: Row, columns: number[]): Face {
  const points = emptyShape(columns.length / 2);
  if (!row.reaches(columns.at(-1)!)) throw row.fault(columns.at(-1)!, 'is missing: the row is cut short');
  for (let i = 0; i < columns.length; i += 2) {
    const x = row.number(columns[i]!);
    const y = row.number(columns[i + 1]!);
    if ((x !== 0 || y !== 0) && !Number.isNaN(x + y)) points.set([x, y], i);
  }
  return faceOf(points);
}

/** The release has two tables of the same points. In the other one, about half the coordinates are negative. */
function countsFromCentre(listings: Listed[]): boolean {
  const faces = listings.flatMap(({ labels }) => labels.faces);
  const values = faces.flatMap(({ landmarks }) => [...landmarks!.points].filter(Number.isFinite));
  return values.filter((value) => value < 0).length > values.length / 4;
}

export const muct: DocumentFormat = {
  name: 'MUCT',
  extensions: ['csv', 'tsv'],
  recognises: (head) => (findHeader(head, ['x00'])?.find('y00') ?? -1) >= 0,
  *read(path) {
    const { header, rows } = openTable(path, ['x00']);
    const name = header.require('name');
    const columns = pointColumns(header);
    const first: Listed[] = [];
    for (const row of rows) {
      const optional = /^ir\d{3}/.test(row.text(name)) ? MIRRORED : undefined;
      const listing = { file: row.text(name), optional, labels: facesOrFault(() => [faceIn(row, columns)]) };
      if (first.length < SAMPLE_ROWS) first.push(listing);
      yield listing;
    }
    if (countsFromCentre(first)) {
      throw new InputError("Its coordinates count from the image's centre. Use muct76-opencv.csv.");
    }
  },
};
