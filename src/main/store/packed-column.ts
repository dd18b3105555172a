export type Value = string | number;

/** Surrounds every text, so that one substring search also finds whole values, starts and ends. */
export const TEXT_DELIMITER = '\0';

const HEADER_BYTES = 8;

/**
 * One property of a block of frames, as its distinct values and a code for each frame. The bytes are:
 * the counts of numbers and of texts (u32), the numbers (f64), where each text ends (u32), the codes
 * (u16; 0 for no value, then the numbers, then the texts) and the texts (UTF-8).
 */
export function packColumn(values: readonly (Value | null | undefined)[], size: number): Buffer {
  const distinct = [...new Set(values)];
  const numbers = distinct.filter((value) => typeof value === 'number');
  const texts = distinct.filter((value) => typeof value === 'string');
  const codeOf = new Map<unknown, number>([...numbers, ...texts].map((value, index) => [value, index + 1]));
  const codes = new Uint16Array(size);
  values.forEach((value, row) => (codes[row] = codeOf.get(value) ?? 0));
  let end = 0;
  const ends = texts.map((text) => (end += Buffer.byteLength(text) + 1));
  const parts = [
    Uint32Array.of(numbers.length, texts.length),
    new Float64Array(numbers),
    new Uint32Array(ends),
    codes,
  ];
  return Buffer.concat([
    ...parts.map((part) => new Uint8Array(part.buffer)),
    Buffer.from(TEXT_DELIMITER + texts.join(TEXT_DELIMITER) + TEXT_DELIMITER),
  ]);
}

export interface ValueTest {
  number?: (value: number) => boolean;
  /** A text passes if it holds one of these. Build them with `needle`. */
  needles?: readonly string[];
  /** Whether a frame without a value passes. */
  absent?: boolean;
}

/** Texts are searched as bytes, which saves decoding them. */
export function needle(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export class PackedColumn {
  readonly codes: Uint16Array;
  readonly numbers: Float64Array;
  private readonly ends: Uint32Array;
  private readonly texts: Buffer;

  constructor(packed: Buffer) {
    const { buffer, byteOffset } = packed;
    const after = (part: ArrayBufferView): number => part.byteOffset + part.byteLength;
    this.numbers = new Float64Array(buffer, byteOffset + HEADER_BYTES, packed.readUInt32LE(0));
    this.ends = new Uint32Array(buffer, after(this.numbers), packed.readUInt32LE(4));
    this.texts = packed.subarray(-1 - (this.ends.at(-1) ?? 1));
    this.codes = new Uint16Array(buffer, after(this.ends), (this.texts.byteOffset - after(this.ends)) / 2);
  }

  get codeCount(): number {
    return 1 + this.numbers.length + this.ends.length;
  }

  value(code: number): Value | undefined {
    const text = code - 1 - this.numbers.length;
    if (text < 0) return this.numbers[code - 1];
    return this.texts.toString('utf8', (this.ends[text - 1] ?? 0) + 1, this.ends[text]);
  }

  /** In the order of their codes. */
  allTexts(): string[] {
    return Array.from(this.ends, (_, text) => this.value(1 + this.numbers.length + text) as string);
  }

  sameTexts(other: PackedColumn): boolean {
    return this.texts.equals(other.texts);
  }

  /** For each code, 1 if its value passes. */
  passing({ number, needles = [], absent = false }: ValueTest): Uint8Array {
    const { numbers, ends } = this;
    const passes = new Uint8Array(this.codeCount);
    passes[0] = Number(absent);
    if (number) for (let i = 0; i < numbers.length; i++) if (number(numbers[i]!)) passes[i + 1] = 1;
    const texts = needles.length ? this.texts.toString('latin1') : '';
    for (const sought of needles) {
      for (let text = 0, at = texts.indexOf(sought); at >= 0; at = texts.indexOf(sought, ends[text++])) {
        while (ends[text]! <= at) text++;
        if (text >= ends.length) break;
        passes[1 + numbers.length + text] = 1;
      }
    }
    return passes;
  }
}

/** The index of the first of some ascending values that is not below `value`; their count if all are. */
export function firstAtLeast(ascending: Float64Array, value: number): number {
  let low = 0;
  for (let high = ascending.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each row's number. A text has the number at its index in `ofTexts`, and any other row has NaN. */
export function rowNumbers(
  column: PackedColumn | undefined,
  size: number,
  ofTexts: ArrayLike<number> = [],
): Float64Array {
  const rows = new Float64Array(size);
  if (!column) return rows.fill(NaN);
  const { codes, numbers } = column;
  for (let row = 0; row < size; row++) {
    const index = codes[row]! - 1;
    if (index < 0) rows[row] = NaN;
    else rows[row] = index < numbers.length ? numbers[index]! : (ofTexts[index - numbers.length] ?? NaN);
  }
  return rows;
}
