import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBmp } from '../../../src/formats/media/bmp.ts';
import { decodeBitmap } from '../../../src/formats/media/still.ts';
import { damagedCopies, readsOrRefuses } from '../../support/damage.ts';

/** 3 x 2 pixels. `table` is the palette or the colour masks. */
function bmp(depth: number, compression: number, table: number[], data: string, height = 2) {
  const fields = [
    0,
    0,
    54 + 4 * table.length,
    40,
    3,
    height,
    (depth << 16) | 1,
    compression,
    0,
    0,
    0,
    0,
    0,
    ...table,
  ];
  return Buffer.concat([
    Buffer.from('BM'),
    Buffer.from(Int32Array.from(fields).buffer),
    Buffer.from(data.replaceAll(' ', ''), 'hex'),
  ]);
}

const palette = [0xff0000, 0x0000ff];
/** Each shows red, blue, red above blue, blue, red. */
const bitmaps = {
  '1 bit': bmp(1, 0, palette, 'c0000000 40000000'),
  '4 bits': bmp(4, 0, palette, '11000000 01000000'),
  '8 bits': bmp(8, 0, palette, '01010000 00010000'),
  '8 bits, top down': bmp(8, 0, palette, '00010000 01010000', -2),
  'runs of 8 bits': bmp(8, 1, palette, '0201 0100 0000 0003 00010000 0001'),
  'runs of 4 bits': bmp(4, 2, palette, '0003 1100 0000 0301 0001'),
  '16 bits': bmp(16, 0, [], '1f00 1f00 007c 0000 007c 1f00 007c 0000'),
  '16 bits, masked': bmp(16, 3, [0xf800, 0x7e0, 0x1f], '1f00 1f00 00f8 0000 00f8 1f00 00f8 0000'),
  '32 bits': bmp(32, 0, [], 'ff000000 ff000000 0000ff00 0000ff00 ff000000 0000ff00'),
  '32 bits, masked': bmp(
    32,
    3,
    [0xff000000, 0xff0000, 0xff00],
    '00ff0000 00ff0000 000000ff 000000ff 00ff0000 000000ff',
  ),
};

test.each(Object.entries(bitmaps))('decodes a BMP of %s', (_, bytes) => {
  expect(Buffer.from(decodeBmp(bytes).pixels).toString('hex')).toBe(
    'ff00000000ffff0000' + '0000ff0000ffff0000',
  );
});

test('damaged BMP, PGM and PPM files give a whole picture or a refusal', async () => {
  const netpbm = ['P5 # c\n2 2 255\nabcd', 'P6 1 1 999\nabcdef', 'P3 1 1 9\n1 2 3'].map((text) =>
    Buffer.from(text),
  );
  const copies = fc.oneof(...[...Object.values(bitmaps), ...netpbm].map(damagedCopies));
  const property = fc.asyncProperty(copies, (bytes) =>
    readsOrRefuses(() => {
      const raster = decodeBitmap(bytes);
      expect(raster?.pixels.length).toBe(raster && raster.width * raster.height * raster.channels);
    }),
  );
  await fc.assert(property, { numRuns: 2000 });
});
