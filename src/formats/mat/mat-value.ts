import { InputError } from '../../core/errors.ts';

export const MAX_VARIABLE_BYTES = 128 * 2 ** 20;
const MAX_ELEMENTS = 4_000_000;
const MAX_STRUCTS = 200_000;
const MAX_NESTING = 8;

/** Real numbers, column by column. */
export interface MatNumbers {
  kind: 'numbers';
  shape: number[];
  values: Float64Array;
}

export type MatStruct = Partial<Record<string, MatValue>>;

/** Text, cells, objects, sparse and complex arrays are `other`. */
export type MatValue = MatNumbers | { kind: 'structs'; items: MatStruct[] } | { kind: 'other' };

/** A value still in its file: a struct's fields are read only when they are asked for. */
export type StoredValue =
  | Exclude<MatValue, { kind: 'structs' }>
  | { kind: 'structs'; length: number; field(index: number, name: string): StoredValue | undefined };

export const emptyMatrix: MatNumbers = { kind: 'numbers', shape: [0, 0], values: new Float64Array() };

export function damaged(): InputError {
  return new InputError('It is damaged or cut off.');
}

export function elementCount(shape: number[]): number {
  const count = shape.reduce((product, side) => product * side, 1);
  if (!(count >= 0 && count <= MAX_ELEMENTS)) {
    throw new InputError(`It declares an array of ${count} elements; the limit is ${MAX_ELEMENTS}.`);
  }
  return count;
}

/** Reads those of a value's fields that are named in `fields`, at any depth. */
export function load(variable: StoredValue, fields: readonly string[]): MatValue {
  let bytes = 0;
  let structs = 0;
  const visit = (value: StoredValue, depth: number): MatValue => {
    if (value.kind === 'numbers') bytes += value.values.byteLength;
    if (value.kind === 'structs') structs += value.length;
    if (bytes > MAX_VARIABLE_BYTES || structs > MAX_STRUCTS || depth > MAX_NESTING) {
      throw new InputError(
        `It is over the limit of ${MAX_VARIABLE_BYTES / 2 ** 20} MB, ${MAX_STRUCTS} structs or ${MAX_NESTING} levels.`,
      );
    }
    if (value.kind !== 'structs') return value;
    const items = Array.from({ length: value.length }, (_, index) => {
      const item: MatStruct = {};
      for (const name of fields) {
        const field = value.field(index, name);
        if (field) item[name] = visit(field, depth + 1);
      }
      return item;
    });
    return { kind: 'structs', items };
  };
  return visit(variable, 0);
}
