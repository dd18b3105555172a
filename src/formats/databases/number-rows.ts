import { InputError } from '../../core/errors.ts';
import { parseNumber, quoted, splitLines } from '../text.ts';

/** Commas separate fields, unless blanks or semicolons do, in which case commas are decimal marks. */
function fieldsOf(line: string): string[] {
  const fields = line.split(/[\s;]+/).filter(Boolean);
  if (fields.length > 1 && !/,[\s;]|[\s;],/.test(line)) return fields.map((field) => field.replace(',', '.'));
  const cells = line
    .replace(/;$/, '')
    .split(',')
    .map((cell) => cell.trim());
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/**
 * Reads the rows of numbers in a text, each of `width` if that is given. Titles (lines that begin with a letter or
 * `#`), quotes and numpy's brackets are passed over. Errors do not name the file.
 */
export function parseNumberRows(text: string, width?: number): number[][] {
  const rows: number[][] = [];
  for (const [index, raw] of splitLines(text).entries()) {
    const line = raw.replace(/[[\]"]/g, '').trim();
    // Below the first row, text among numbers is a fault, not a title.
    const title = /^[\p{L}#]/u.test(line) && (rows.length === 0 || !/\d|^nan\b/i.test(line));
    if (title || /^[\s,;]*$/.test(line)) continue;
    const row = fieldsOf(line).map(parseNumber);
    if (row.includes(undefined) || row.length !== (width ?? row.length)) {
      const wanted = width === 1 ? 'one number' : `${width ?? 'only'} numbers`;
      throw new InputError(`Line ${index + 1} should hold ${wanted}, but is ${quoted(raw.trim())}.`);
    }
    rows.push(row as number[]);
  }
  return rows;
}

/** Reads exactly `count` numbers, row by row. */
export function parseNumbers(text: string, count: number, width?: number): Float64Array {
  const numbers = parseNumberRows(text, width).flat();
  if (numbers.length !== count) throw new InputError(`It holds ${numbers.length} numbers, not ${count}.`);
  return Float64Array.from(numbers);
}
