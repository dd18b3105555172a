import { InputError } from '../../core/errors.ts';
import { MAX_POINTS } from '../../core/shapes/schemes.ts';
import { hasPoint, pointCount, type Shape } from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import { parseNumber, quoted, roundCoordinate, splitLines } from '../text.ts';

function coordinate(text: string): number | undefined {
  return parseNumber(text) ?? (/^-?nan?$/i.test(text) ? NaN : parseNumber(text.replace(',', '.')));
}

/** If blanks or a semicolon separate x from y, a comma is a decimal mark. Otherwise a comma separates them. */
function pointOf(line: string): [number, number] | undefined {
  let fields = line.split(/[\s;]+/).filter(Boolean);
  if (fields.length !== 2 || fields[0]!.endsWith(',')) fields = line.split(',').map((field) => field.trim());
  const x = coordinate(fields[0]!);
  const y = coordinate(fields[1] ?? '');
  return fields.length === 2 && x !== undefined && y !== undefined ? [x, y] : undefined;
}

/** Recognises a title or a `key: value` line, but not a point with a bad x such as `inf 2`. */
function isHeader(line: string): boolean {
  return /^(?:version|n_?points)/i.test(line) || (/^\p{L}/u.test(line) && !/^\w+[\s,;]+-?[\d.]+$/.test(line));
}

/** `origin` is the number that the file gives the first pixel. Errors do not name the file. */
export function parsePts(text: string, origin = 1): Shape {
  const values: number[] = [];
  let declared: number | undefined;
  let open = false;
  for (const [index, raw] of splitLines(text).entries()) {
    const line = raw.replace(/[{}]/g, '').trim();
    if (/[{}]/.test(raw)) open = !raw.includes('}');
    if (!line || line.startsWith('#') || line.startsWith('//')) continue;
    const point = pointOf(line);
    if (point) {
      const missing = Number.isNaN(point[0] + point[1]);
      values.push(missing ? NaN : point[0] - origin, missing ? NaN : point[1] - origin);
      if (values.length > 2 * MAX_POINTS) throw new InputError(`It has more than ${MAX_POINTS} points.`);
    } else if (values.length === 0 && isHeader(line)) {
      const count = /^n_?points[\s:=]*(\d+)/i.exec(line);
      if (count) declared = Number(count[1]);
    } else if (values.length === 0 && /^\d+$/.test(line)) {
      declared = Number(line);
    } else {
      throw new InputError(`Line ${index + 1} should hold x and y, but is ${quoted(line)}.`);
    }
  }
  if (values.length === 0) throw new InputError('It holds no points.');
  if (declared !== undefined && declared !== values.length / 2) {
    throw new InputError(`It declares ${counted(declared, 'point')} but holds ${values.length / 2}.`);
  }
  // With its count and a final line end, a file is whole even without the brace.
  if (open && (declared === undefined || !/\s$/.test(text)))
    throw new InputError('It is cut off before its closing brace.');
  return Float64Array.from(values);
}

/** Writes 1-based coordinates. A missing point is `NaN NaN`. */
export function formatPts(shape: Shape): string {
  let rows = '';
  for (let i = 0; i < pointCount(shape); i++) {
    rows += hasPoint(shape, i)
      ? `${roundCoordinate(shape[2 * i]! + 1)} ${roundCoordinate(shape[2 * i + 1]! + 1)}\n`
      : 'NaN NaN\n';
  }
  return `version: 1\nn_points: ${pointCount(shape)}\n{\n${rows}}\n`;
}
