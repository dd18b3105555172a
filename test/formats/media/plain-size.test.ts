import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainSize } from '../../../src/formats/media/plain-size.ts';
import { paint, sharpOf } from '../../support/pictures.ts';

const picture = () => sharpOf(paint(300, 7, (x, y) => [x % 256, y, 0]));

test('a JPEG or PNG gives its size, unless it may be rotated', async () => {
  for (const saved of [
    () => picture().jpeg(),
    () => picture().jpeg({ progressive: true }),
    () => picture().png(),
  ]) {
    expect(plainSize(await saved().toBuffer())).toEqual({ width: 300, height: 7 });
    expect(plainSize(await saved().withMetadata({ orientation: 6 }).toBuffer())).toBeUndefined();
  }
});

test('a damaged or cut-off start never throws', async () => {
  const files = [await picture().jpeg().toBuffer(), await picture().png().toBuffer()];
  await fc.assert(
    fc.property(fc.constantFrom(...files), fc.nat(400), fc.nat(60), fc.nat(255), (file, length, at, byte) => {
      const start = Buffer.from(file.subarray(0, length));
      start[at] = byte;
      expect(() => plainSize(start)).not.toThrow();
    }),
  );
});
