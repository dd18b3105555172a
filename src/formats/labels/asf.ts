import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { quoted, filledLines } from '../text.ts';
import { emptyShape, faceOf, requireNumber, type Labels } from './label-format.ts';

/** Reads an AAM shape file: a count, then rows of `path type x y index from to`, then the image's name. */
export function parseAsf(text: string): Labels {
  const [first = '', ...lines] = filledLines(text).filter((line) => !line.startsWith('#'));
  if (!/^0*[1-9]\d*$/.test(first)) {
    throw new InputError(`It should start with the number of points, but starts with ${quoted(first)}.`);
  }
  const count = Number(first);
  const points = emptyShape(count);
  const rows = lines
    .map((line) => line.split(/\s+/))
    .filter((row) => row.length >= 7 && /^\d+$/.test(row[0]!));
  if (rows.length !== count) {
    throw new InputError(`It declares ${counted(count, 'point')} but holds ${rows.length}.`);
  }
  rows.forEach((row, i) => {
    points[2 * i] = requireNumber(row[2]!.replace(',', '.'), `The x of point ${i}`);
    points[2 * i + 1] = requireNumber(row[3]!.replace(',', '.'), `The y of point ${i}`);
  });
  return { faces: [faceOf(points)], fractions: true };
}
