import * as fc from 'fast-check';
import { InputError } from '../../src/core/errors.ts';

/** Copies of a file with a few bytes changed, and sometimes cut off. */
export function damagedCopies(original: Uint8Array) {
  const place = fc.noBias(fc.nat(original.length - 1));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0x80, 0xff));
  return fc
    .tuple(fc.array(fc.tuple(place, byte), { minLength: 1, maxLength: 6 }), fc.option(place, { freq: 2 }))
    .map(([changes, end]) => {
      const copy = Buffer.from(original);
      for (const [at, value] of changes) copy[at] = value;
      return copy.subarray(0, end ?? copy.length);
    });
}

/** Lets a reader succeed or refuse its input in one line; any other error is rethrown. */
export async function readsOrRefuses(read: () => unknown) {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof InputError) || error.message.includes('\n')) throw error;
  }
}
