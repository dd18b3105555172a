import { InputError } from '../../core/errors.ts';

export const MAX_VARIABLE_BYTES = 128 * 2 ** 20;
const MAX_ELEMENTS = 4_000_000;

/** Real numbers, column by column. */
export interface MatNumbers {
  kind: 'numbers';
  shape: number[];
  values: Float64Array;
}

/** Fields are read when they are asked for, so what is not needed costs nothing however deep it nests. */
export interface MatStructs {
  kind: 'structs';
  length: number;
  field(index: number, name: string): MatValue | undefined;
}

/** Text, cells, objects, sparse and complex arrays are `other`. */
export type MatValue = MatNumbers | MatStructs | { kind: 'other' };

export const emptyMatrix: MatNumbers = { kind: 'numbers', shape: [0, 0], values: new Float64Array() };

export function elementCount(shape: number[]): number {
  const count = shape.reduce((product, side) => product * side, 1);
  if (!(count >= 0 && count <= MAX_ELEMENTS)) {
    throw new InputError(`It declares an array of ${count} elements; the limit is ${MAX_ELEMENTS}.`);
  }
  return count;
}
