import { LRUCache } from 'lru-cache';
import Papa from 'papaparse';
import { InputError } from '../core/errors.ts';
import { checkRecordSize, parseNumber, quoted, readHead, textChunks } from './text.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** As a separator, this stands for any run of spaces and tabs. */
const BLANKS = ' ';
const MAX_TITLE_ROWS = 50;
const MAX_ROWS_OF_A_PICTURE = 100_000;
const NOT_UTF8 = 'It is not UTF-8 text. Save it as "CSV UTF-8".';

/** Matches text that a spreadsheet would run. Leading apostrophes count, so that escaping can be undone. */
const FORMULA = /^(?![+-]?\d+(?:\.\d+)?$)'*[=+\-@\s]/;
const ESCAPED = /^'+[=+\-@\s]/;
const NO_VALUE = /^(?:|-|nan|na|n\/a|#n\/a|null|none)$/i;

/** Column names match whatever their letter case, spaces and underscores. */
function columnKey(name: string): string {
  return name.toLowerCase().replace(/[\s_]/g, '');
}

function cellText(cell: string): string {
  return ESCAPED.test(cell) ? cell.slice(1) : cell.trim();
}

export class Header {
  readonly columns: string[];
  readonly separator: string;
  /** Rows are counted from 1, as a spreadsheet shows them. */
  readonly row: number;
  /** The rows above the header. */
  readonly above: string[][];
  private readonly positions = new Map<string, number>();

  constructor(cells: string[], separator: string, row: number, above: string[][] = []) {
    const names = cells.map(cellText);
    this.columns = names.slice(0, names.findLastIndex(Boolean) + 1);
    this.separator = separator;
    this.row = row;
    this.above = above.map((some) => some.map(cellText));
    // OpenFace has both `x_0` and `X_0`: the exact spelling wins, then the first column.
    for (const spell of [columnKey, (name: string): string => `=${name}`]) {
      for (let i = names.length - 1; i >= 0; i--) this.positions.set(spell(names[i]!), i);
    }
  }

  /** Whether its columns have numbers for names, or no names at all. */
  get unnamed(): boolean {
    return 2 * this.columns.filter((name) => /^\d*$/.test(name)).length > this.columns.length;
  }

  /** Returns the column that has the first of these names, or -1. */
  find(...names: string[]): number {
    for (const name of names) {
      const position = this.positions.get(`=${name}`) ?? this.positions.get(columnKey(name));
      if (position !== undefined) return position;
    }
    return -1;
  }

  require(...names: string[]): number {
    const position = this.find(...names);
    if (position < 0) throw new InputError(`It has no column named ${quoted(names[0]!)}.`);
    return position;
  }
}

export class Row {
  /** Rows are counted from 1, as a spreadsheet shows them. */
  readonly position: number;
  private readonly header: Header;
  private readonly cells: string[];

  constructor(header: Header, cells: string[], position: number) {
    this.header = header;
    this.cells = cells;
    this.position = position;
  }

  /** Whether the row has a cell, even an empty one, in this column. */
  reaches(column: number): boolean {
    return column < this.cells.length;
  }

  /** Column -1 gives an empty text. */
  text(column: number): string {
    return cellText(this.cells[column] ?? '');
  }

  /** Returns NaN if the cell is empty or says that it has no value. */
  number(column: number): number {
    const text = this.cells[column]?.trim() ?? '';
    const value = parseNumber(text) ?? this.commaNumber(text);
    if (value === undefined && !NO_VALUE.test(text)) throw this.fault(column, 'is not a number');
    return value ?? NaN;
  }

  fault(column: number, complaint: string): InputError {
    const cell = `${quoted(this.text(column))} in column ${quoted(this.header.columns[column] ?? '')}`;
    return new InputError(`Row ${this.position}: ${cell} ${complaint}.`);
  }

  private commaNumber(text: string): number | undefined {
    if (this.header.separator === ',' && /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
      throw new InputError(
        `Row ${this.position}: the comma in ${quoted(text)} may mark decimals or thousands. Use a decimal point.`,
      );
    }
    // Thousands separators leave no doubt when a different decimal mark follows them.
    const plain = text.replace(/^([+-]?\d{1,3})([,.\s])(\d{3})(?=(?!\2)[,.]\d+$)/, '$1$3');
    return parseNumber(plain.replace(',', '.').replace('−', '-'));
  }
}

function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function withSeparator(text: string, separator: string): string {
  const plain = withPlainLineEnds(text);
  return separator === BLANKS ? plain.replace(/[ \t]+/g, ' ').replace(/^ | (?=\n)/gm, '') : plain;
}

/** Every format of table looks at a file's start in turn, so the last one's rows are kept. */
let last = { head: '', rows: new Map<string, string[][]>() };

function firstRows(head: string, delimiter: string): string[][] {
  if (last.head !== head) last = { head, rows: new Map() };
  const rows =
    last.rows.get(delimiter) ??
    Papa.parse<string[]>(withSeparator(head, delimiter), {
      delimiter,
      newline: '\n',
      preview: MAX_TITLE_ROWS + 1,
    }).data;
  last.rows.set(delimiter, rows);
  return rows;
}

/** Finds the first row that holds one of `keyColumns`, split by the separator that gives it most columns. */
export function findHeader(head: string, keyColumns: readonly string[]): Header | undefined {
  const keys = new Set(keyColumns.map(columnKey));
  let best: Header | undefined;
  for (const delimiter of SEPARATORS) {
    const rows = firstRows(head, delimiter);
    const at = rows.findIndex((cells) => cells.some((cell) => keys.has(columnKey(cell))));
    if (at < 0) continue;
    const header = new Header(rows[at]!, delimiter, at + 1, rows.slice(0, at));
    if (!best || header.columns.length > best.columns.length) best = header;
  }
  return best;
}

/** A header with the rows that follow it in the file's start, of which the last may be cut short. */
export interface TableStart {
  header: Header;
  rows: Row[];
}

function numbersIn(cells: string[]): number[] {
  return cells.flatMap((cell) => parseNumber(cell.trim().replace(',', '.')) ?? []);
}

/** Finds the header of a table of numbers whose columns are unknown. If it has none, they are named 1, 2 and so on. */
export function guessHeader(head: string): TableStart | undefined {
  const widest = (separator: string): number =>
    Math.max(0, ...firstRows(head, separator).map((cells) => numbersIn(cells).length));
  const best = SEPARATORS.toSorted((a, b) => widest(b) - widest(a))[0]!;
  const separator = widest(best) < 2 ? BLANKS : best;
  if (widest(separator) < 2) return undefined;
  const all = firstRows(head, separator);
  const widths = all.map((cells) => cells.filter((cell) => cell.trim()).length);
  const width = Math.max(...all.map((cells) => cells.findLastIndex((cell) => cell.trim()) + 1));
  const at = widths.findIndex((filled) => filled >= 0.6 * Math.max(...widths));
  const [cells, numbers] = [all[at]!, numbersIn(all[at]!)];
  // pandas numbers the columns that it was given no names for.
  const counts = numbers[0]! <= 1 && numbers.every((number, i) => number === numbers[0]! + i);
  const named = 2 * numbers.length < widths[at]! || counts;
  // CelebA and R leave the first column without a name.
  const names = cells.length === width - 1 ? ['', ...cells] : cells;
  const header = named
    ? new Header(names, separator, at + 1)
    : new Header(
        Array.from({ length: width }, (_, i) => String(i + 1)),
        separator,
        at,
      );
  const rows = all.slice(header.row).map((some, i) => new Row(header, some, header.row + i + 1));
  return { header, rows: rows.filter((_, i) => widths[header.row + i]) };
}

/** Yields the cells of each row, or undefined for a row whose quotes are broken. */
function* cellsOf(path: string, delimiter: string): Generator<string[] | undefined> {
  let rest = '';
  function* parse(text: string, more: boolean): Generator<string[] | undefined> {
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors, meta } = parser.parse(text, 0, more) as Papa.ParseResult<string[]>;
    rest = text.slice(meta.cursor);
    checkRecordSize(rest.length);
    for (const [row, cells] of data.entries()) yield errors[0]?.row === row ? undefined : cells;
  }
  let tried = 0;
  for (const chunk of textChunks(path)) {
    if (chunk.includes('\uFFFD')) throw new InputError(NOT_UTF8);
    rest += withSeparator(chunk, delimiter);
    // A row that does not end is tried again only when it has doubled, which keeps the time linear.
    if (rest.length < 2 * tried) continue;
    yield* parse(rest, true);
    tried = rest.length;
  }
  yield* parse(rest, false);
}

/** Reads rows on demand, and skips empty ones. */
export function* rowsBelow(path: string, header: Header): Generator<Row> {
  const width = header.columns.length;
  let position = 0;
  for (const cells of cellsOf(path, header.separator)) {
    if (++position <= header.row) continue;
    if (!cells) throw new InputError(`Row ${position}: a quotation mark is not closed.`);
    if (cells.every((cell) => !cell.trim())) continue;
    if (cells.slice(width).some((cell) => cell.trim())) {
      throw new InputError(
        `Row ${position} has more cells than the header's ${width}. Put quotes around cells that hold ${quoted(header.separator)}.`,
      );
    }
    // Files that were joined end to end repeat their header.
    if (width > 1 && header.columns.every((name, i) => name === cells[i]?.trim())) continue;
    yield new Row(header, cells, position);
  }
}

/** Opens a table of any size. Errors do not name the file. */
export function openTable(
  path: string,
  keyColumns: readonly string[],
): { header: Header; rows: Generator<Row> } {
  const head = readHead(path);
  if (head.includes('\0')) throw new InputError(NOT_UTF8);
  const header = findHeader(head, keyColumns);
  if (!header) throw new InputError(`It has no header row with a column named ${keyColumns.join(' or ')}.`);
  return { header, rows: rowsBelow(path, header) };
}

/** Gathers neighbouring rows that have the same key. */
export function* runsOf(rows: Iterable<Row>, keyOf: (row: Row) => string): Generator<[string, Row[]]> {
  let run: [string, Row[]] | undefined;
  for (const row of rows) {
    const key = keyOf(row);
    if (run && run[0] !== key) yield run;
    if (run?.[0] !== key) run = [key, []];
    if (run[1].push(row) > MAX_ROWS_OF_A_PICTURE)
      throw new InputError(`Row ${row.position}: one picture has more than ${MAX_ROWS_OF_A_PICTURE} rows.`);
  }
  if (run) yield run;
}

/** Rows repeat their texts, such as a video's name, and Papa sets itself up anew for each. */
const textCells = new LRUCache<string, string>({
  max: 256,
  memoMethod: (text) => Papa.unparse([[text]], { escapeFormulae: FORMULA }),
});

/** Writes one line of CSV with its line end. NaN and undefined are empty, and text never becomes a formula. */
export function formatRow(cells: readonly (string | number | undefined)[]): string {
  // Numbers never need quotes, and asking Papa about each would take longer than tracking their frame.
  const texts = cells.map((cell) =>
    typeof cell === 'string' ? textCells.memo(cell) : Number.isNaN(cell) ? '' : cell,
  );
  return `${texts.join(',')}\n`;
}
