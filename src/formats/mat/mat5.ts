import { constants, inflateSync } from 'node:zlib';
import { InputError } from '../../core/errors.ts';
import { elementCount, emptyMatrix, MAX_VARIABLE_BYTES, damaged, type StoredValue } from './mat-value.ts';

export const HEADER_BYTES = 128;
const TAG_BYTES = 8;
const MAX_VARIABLES = 1000;
const MAX_DIMENSIONS = 32;
/** This many bytes of a compressed variable are enough to unpack its size and name. */
const PEEK_BYTES = 1024;

const Type = { matrix: 14, compressed: 15 };
const Class = { struct: 2, firstNumeric: 6, lastNumeric: 15, opaque: 17 };
const COMPLEX = 0x800;

type NumberReader = (view: DataView, at: number, little: boolean) => number;

/** The index is the data type. MATLAB stores an array in the narrowest type that holds it, whatever its class. */
const NUMBER_TYPES: Record<number, [size: number, read: NumberReader]> = {
  1: [1, (view, at) => view.getInt8(at)],
  2: [1, (view, at) => view.getUint8(at)],
  3: [2, (view, at, little) => view.getInt16(at, little)],
  4: [2, (view, at, little) => view.getUint16(at, little)],
  5: [4, (view, at, little) => view.getInt32(at, little)],
  6: [4, (view, at, little) => view.getUint32(at, little)],
  7: [4, (view, at, little) => view.getFloat32(at, little)],
  9: [8, (view, at, little) => view.getFloat64(at, little)],
  12: [8, (view, at, little) => Number(view.getBigInt64(at, little))],
  13: [8, (view, at, little) => Number(view.getBigUint64(at, little))],
};

/** Walks a run of tagged data elements. */
class Elements {
  readonly little: boolean;
  private readonly bytes: Buffer;
  private at = 0;

  constructor(bytes: Buffer, little: boolean) {
    this.bytes = bytes;
    this.little = little;
  }

  get remaining(): number {
    return this.bytes.length - this.at;
  }

  /** `size` is as declared, so it exceeds the data's length if the element is cut off. */
  nextUnchecked(): { type: number; size: number; data: Buffer } {
    if (this.remaining < TAG_BYTES) throw damaged();
    const first = this.word(this.at);
    // An element of up to four bytes may keep its size in the upper half of its type.
    const small = first >>> 16 !== 0;
    const type = first & 0xffff;
    const size = small ? first >>> 16 : this.word(this.at + 4);
    if (small && size > 4) throw damaged();
    const start = this.at + (small ? 4 : TAG_BYTES);
    this.at = small ? start + 4 : start + (type === Type.compressed ? size : 8 * Math.ceil(size / 8));
    return { type, size, data: this.bytes.subarray(start, start + size) };
  }

  next(): { type: number; data: Buffer } {
    const element = this.nextUnchecked();
    if (element.data.length < element.size) throw damaged();
    return element;
  }

  numbers(atMost: number): Float64Array {
    const { type, data } = this.next();
    const [size, read] = NUMBER_TYPES[type] ?? [];
    if (!size || !read || data.length % size !== 0 || data.length > atMost * size) throw damaged();
    const view = new DataView(data.buffer, data.byteOffset, data.length);
    const values = new Float64Array(data.length / size);
    for (let i = 0; i < values.length; i++) values[i] = read(view, i * size, this.little);
    return values;
  }

  private word(at: number): number {
    return this.little ? this.bytes.readUInt32LE(at) : this.bytes.readUInt32BE(at);
  }
}

/** Reads one variable of a level 5 MAT file, which MATLAB writes for `-v6` and `-v7`. */
export function mat5Variable(file: Buffer, little: boolean, name: string): StoredValue | undefined {
  const variables = new Elements(file.subarray(HEADER_BYTES), little);
  const isWanted = (matrix: Buffer): boolean =>
    matrix.length > 0 && readHeading(new Elements(matrix, little)).name === name;
  for (let count = 0; variables.remaining > 0; count++) {
    if (count === MAX_VARIABLES) throw new InputError(`It has more than ${MAX_VARIABLES} variables.`);
    const { type, data } = variables.next();
    if (type === Type.matrix) {
      if (isWanted(data)) return readMatrix(data, little);
    } else if (type === Type.compressed) {
      const start = inflate(data.subarray(0, PEEK_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
      const { size, data: heading } = new Elements(start, little).nextUnchecked();
      if (!isWanted(heading)) continue;
      if (size > MAX_VARIABLE_BYTES) {
        throw new InputError(`Its variable ${name} unpacks to over ${MAX_VARIABLE_BYTES / 2 ** 20} MB.`);
      }
      const unpacked = inflate(data, { maxOutputLength: size + 2 * TAG_BYTES });
      return readMatrix(new Elements(unpacked, little).next().data, little);
    } else {
      throw damaged();
    }
  }
  return undefined;
}

function inflate(data: Buffer, options: Parameters<typeof inflateSync>[1]): Buffer {
  try {
    return inflateSync(data, options);
  } catch {
    throw damaged();
  }
}

function readHeading(parts: Elements): { flags: number; shape: number[]; name: string } {
  const flags = parts.numbers(2)[0] ?? 0;
  // Strings, tables and other newer objects have no dimensions before their name.
  const shape = (flags & 0xff) === Class.opaque ? [] : [...parts.numbers(MAX_DIMENSIONS)];
  return { flags, shape, name: parts.next().data.toString('latin1', 0, 256) };
}

function readMatrix(data: Buffer, little: boolean): StoredValue {
  if (data.length === 0) return emptyMatrix;
  const parts = new Elements(data, little);
  const { flags, shape } = readHeading(parts);
  const arrayClass = flags & 0xff;
  if (arrayClass === Class.struct) return readStructs(parts, elementCount(shape));
  if (arrayClass < Class.firstNumeric || arrayClass > Class.lastNumeric || flags & COMPLEX) {
    return { kind: 'other' };
  }
  const count = elementCount(shape);
  const values = parts.numbers(count);
  if (values.length !== count) throw damaged();
  return { kind: 'numbers', shape, values };
}

function readStructs(parts: Elements, length: number): StoredValue {
  const nameBytes = parts.numbers(1)[0] ?? 0;
  const table = parts.next().data;
  const fieldCount = table.length && table.length / nameBytes;
  if (!Number.isInteger(fieldCount) || fieldCount < 0) throw damaged();
  const valueCount = elementCount([Math.max(1, length), fieldCount]) && length * fieldCount;
  if (valueCount * TAG_BYTES > parts.remaining) throw damaged();
  const names = Array.from({ length: fieldCount }, (_, i) =>
    table.toString('latin1', i * nameBytes, (i + 1) * nameBytes).replace(/\0.*/s, ''),
  );
  const fields = Array.from({ length: valueCount }, () => parts.next().data);
  return {
    kind: 'structs',
    length,
    field(index, name) {
      const column = names.indexOf(name);
      const data = column < 0 ? undefined : fields[index * fieldCount + column];
      return data && readMatrix(data, parts.little);
    },
  };
}
