import { InputError } from '../../core/errors.ts';
import { MAX_POINTS } from '../../core/shapes/schemes.ts';
import type { Shape } from '../../core/shapes/shape.ts';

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

/** Reads an N x 2 matrix of x and y, or its transpose. It gives undefined if there are only zeros and NaN. */
export function pointsOfMatrix(value: MatValue | undefined, name: string): Shape | undefined {
  if (value?.kind === 'numbers' && !value.values.some(Boolean)) return undefined;
  if (value?.kind !== 'numbers' || value.shape.length !== 2 || !value.shape.includes(2)) {
    throw new InputError(`Its ${name} is not an N x 2 matrix.`);
  }
  const { values, shape } = value;
  const count = values.length / 2;
  if (count > MAX_POINTS) throw new InputError(`Its ${name} has more than ${MAX_POINTS} points.`);
  const [pointStep, toY] = shape[1] === 2 ? [1, count] : [2, 1];
  const points = new Float64Array(values.length).fill(NaN);
  for (let i = 0; i < count; i++) {
    const x = values[i * pointStep]!;
    const y = values[i * pointStep + toY]!;
    if (Number.isFinite(x + y)) points.set([x, y], 2 * i);
  }
  return points;
}
