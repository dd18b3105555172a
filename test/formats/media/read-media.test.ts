import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { readImageHeader } from '../../../src/formats/media/image-header.ts';
import { readGrey } from '../../../src/formats/media/read-media.ts';
import { readPicture } from '../../../src/formats/media/read-picture.ts';
import { bmpOf, flatPicture, franck, paint, sharpOf } from '../../support/pictures.ts';
import { scratch } from '../../support/scratch.ts';

const { data, info } = await sharp(franck).resize(121).raw().toBuffer({ resolveWithObject: true });
const face = { width: info.width, height: info.height, pixels: data };
const luma = Buffer.from(
  Array.from(
    { length: data.length / 3 },
    (_, i) => 0.5 + 0.299 * data[3 * i] + 0.587 * data[3 * i + 1] + 0.114 * data[3 * i + 2],
  ),
);
const size = `${face.width} ${face.height}`;
const grey = () => sharp(luma, { raw: { width: face.width, height: face.height, channels: 1 } });
const saved = (name: string, bytes: string | Uint8Array) => join(scratch({ [name]: bytes }), name);
const netpbm = (header: string, body: Uint8Array) => Buffer.concat([Buffer.from(header), body]);

/** An uncompressed TIFF with C = 255 - R and so on, and no black. */
function formulaCmyk() {
  const inks = Buffer.alloc(4 * luma.length).map((_, i) => (i % 4 === 3 ? 0 : 255 - data[i - (i >> 2)]));
  return tiffOf(inks, { 258: 8, 262: 5, 277: 4 });
}

function tiffOf(samples: Uint8Array, format: Record<number, number>) {
  const tags = { 256: face.width, 257: face.height, 273: 8, 279: samples.length, ...format };
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const entries = Object.entries(tags).map(([tag, value]) => words(Number(tag) + (4 << 16), 1, value));
  return Buffer.concat([
    words(0x2a4949, 8 + samples.length),
    samples,
    Buffer.of(entries.length, 0),
    ...entries,
    words(0),
  ]);
}

function meanDifference(a: Uint8Array, b: Uint8Array) {
  expect(a.length).toBe(b.length);
  return a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
}

const copies: [name: string, make: () => Promise<Uint8Array> | Uint8Array, tolerance?: number][] = [
  ["人脸/O'Neil & 1 [2].png", () => sharpOf(face).png().toBuffer()],
  ['16-bit.png', () => sharpOf(face).toColourspace('rgb16').png().toBuffer()],
  ['16-bit.tif', () => sharpOf(face).toColourspace('rgb16').tiff({ compression: 'lzw' }).toBuffer()],
  ['alpha.png', () => sharpOf(face).ensureAlpha(0.5).png().toBuffer()],
  ['grey.png', () => grey().toColourspace('b-w').png().toBuffer()],
  ['grey-alpha.png', () => grey().ensureAlpha(0.5).toColourspace('b-w').png().toBuffer()],
  ['grey-16-bit.png', () => grey().toColourspace('grey16').png().toBuffer()],
  ['lossless.webp', () => sharpOf(face).webp({ lossless: true }).toBuffer()],
  // Inks cannot reach a screen's black, so the shadows are lighter.
  [
    'cmyk.jpg',
    () => sharpOf(face).withIccProfile('cmyk').toColourspace('cmyk').jpeg({ quality: 100 }).toBuffer(),
    10,
  ],
  ['no-profile-cmyk.jpg', () => sharpOf(face).toColourspace('cmyk').jpeg({ quality: 100 }).toBuffer(), 10],
  ['formula-cmyk.tif', formulaCmyk],
  ['a.bmp', () => bmpOf(face)],
  ['bmp-by-another-name.jpg', () => bmpOf(face)],
  ['a.ppm', () => netpbm(`P6 ${size} 255\n`, data)],
  ['a.pgm', () => netpbm(`P5\r\n# made here\r\n${size}\r\n255\r\n`, luma)],
  [
    '16-bit.pgm',
    () =>
      netpbm(
        `P5 ${size} 1023\n`,
        Buffer.from(Uint16Array.from(luma, (value) => (value * 1023) / 255).buffer).swap16(),
      ),
  ],
  ['plain.pgm', () => Buffer.from(`P2 ${size} 255\n${luma.join(' ')}`)],
];

const deepGrey = (sample: (value: number) => number) =>
  sharp(Uint16Array.from(luma, sample), {
    raw: { width: face.width, height: face.height, channels: 1 },
  }).toColourspace('grey16');

/** An uncompressed TIFF of 32-bit floats. */
function floatTiff(sample: (value: number) => number) {
  const samples = Buffer.from(Float32Array.from(luma, sample).buffer);
  return tiffOf(samples, { 258: 32, 262: 1, 277: 1, 339: 3 });
}

test.each([
  [
    '10-bit.png',
    () =>
      deepGrey((value) => 4 * value)
        .png()
        .toBuffer(),
  ],
  [
    'infrared.tif',
    () =>
      deepGrey((value) => 8000 + value)
        .tiff({ compression: 'lzw' })
        .toBuffer(),
  ],
  [
    '12-bit.pgm',
    () =>
      netpbm(
        `P5 ${size} 65535\n`,
        Buffer.from(Uint16Array.from(luma, (value) => 16 * value).buffer).swap16(),
      ),
  ],
  ['fractions.tif', () => floatTiff((value) => value / 255)],
  ['degrees.tif', () => floatTiff((value) => 20 + value / 16)],
])(
  '%s, which uses a part of its range, is stretched for the models and for the screen',
  async (name, make) => {
    const path = saved(name, await make());
    const sorted = luma.toSorted();
    const [darkest, brightest] = [sorted[10], sorted.at(-10)!];
    const stretched = Uint8Array.from(
      Uint8ClampedArray.from(luma, (value) => (255 * (value - darkest)) / (brightest - darkest)),
    );
    expect(meanDifference((await readGrey({ path })).pixels, stretched)).toBeLessThan(3);
    const shown = await sharp((await readPicture({ path })).bytes)
      .toColourspace('b-w')
      .raw()
      .toBuffer();
    expect(meanDifference(shown, stretched)).toBeLessThan(4);
  },
);

test('a HEIC is read upright', async () => {
  const bytes = readFileSync('test/fixtures/heic/halves.heic');
  // A quarter turn clockwise takes the place of a property that decoding does not need.
  bytes.write('irot\x03', bytes.indexOf('pixi'), 'latin1');
  const path = saved('turned.heic', bytes);
  const { width, height, pixels } = await readGrey({ path });
  expect(await readImageHeader(path)).toMatchObject({ width, height });
  expect([width, height, pixels[63] > 200, pixels.at(-64)! < 50]).toEqual([64, 96, true, true]);
});

test.each(copies)('%s has the luminance of its RGB original', async (name, make, tolerance = 0.01) => {
  const path = saved(name, await make());
  const image = await readGrey({ path });
  expect(await readImageHeader(path)).toEqual({ width: face.width, height: face.height, orientation: 1 });
  expect([image.width, image.height]).toEqual([face.width, face.height]);
  expect(meanDifference(image.pixels, luma)).toBeLessThan(tolerance);
});

test.each([
  [1, 0, 0],
  [2, 1, 0],
  [3, 1, 1],
  [4, 0, 1],
  [5, 0, 0],
  [6, 1, 0],
  [7, 1, 1],
  [8, 0, 1],
])('EXIF orientation %i takes the stored top-left corner to (%i, %i)', async (orientation, right, bottom) => {
  const marked = paint(32, 16, (x, y) => Array(3).fill(x < 8 && y < 8 ? 255 : 0));
  const path = saved('a.jpg', await sharpOf(marked).withMetadata({ orientation }).jpeg().toBuffer());
  const [width, height] = orientation > 4 ? [16, 32] : [32, 16];
  expect(await readImageHeader(path)).toEqual({ width, height, orientation });
  const image = await readGrey({ path });
  expect(image).toMatchObject({ width, height });
  expect(image.pixels[bottom * (height - 1) * width + right * (width - 1)]).toBeGreaterThan(240);
});

test('opens a 4000 x 3000 BMP', async () => {
  const pixels = Buffer.alloc(4000 * 3000 * 3).fill(200, 0, 3);
  const image = await readGrey({ path: saved('a.bmp', bmpOf({ width: 4000, height: 3000, pixels })) });
  expect([image.width, image.height, image.pixels[0], image.pixels[1]]).toEqual([4000, 3000, 200, 0]);
});

test.each<[string, () => Promise<Uint8Array | string> | Uint8Array | string, string]>([
  ['empty.jpg', () => '', 'the file is empty'],
  ['text.jpg', () => 'hello', 'not an image'],
  ['cut.jpg', () => readFileSync(franck).subarray(0, 9000), 'cut off'],
  ['cut.png', async () => (await sharpOf(face).png().toBuffer()).subarray(0, 9000), 'cut off'],
  ['cut.bmp', () => bmpOf(face).subarray(0, 9000), 'cut off'],
  ['cut.pgm', () => 'P5 16000 8000 255\n', 'cut off'],
  ['wide.png', () => flatPicture('png', 0, 16_385, 1), 'limit of 16384'],
  ['huge.pgm', () => 'P5 16000 16000 255\n', '128 megapixels'],
  ['drawing.png', () => '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 'not supported'],
])('refuses %s in one line', async (name, make, reason) => {
  const path = saved(name, await make());
  const error = await readGrey({ path }).catch((fault) => fault);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message.split('\n')).toEqual([expect.stringContaining(`${path}: `)]);
  expect(error.message).toContain(reason);
});

test('names a missing file', async () => {
  const path = join(scratch(), 'gone.jpg');
  await expect(readGrey({ path })).rejects.toThrow(`${path}: the file is missing.`);
  await expect(readImageHeader(path)).rejects.toThrow(`${path}: the file is missing.`);
});

test('reads zip members, and refuses bombs and damage', async () => {
  const archive = Buffer.from(zipSync({ 'a.pgm': netpbm('P5 1000 1000 255\n', Buffer.alloc(1e6, 7)) }));
  const read = (bytes: Buffer, entry = 'a.pgm') => readGrey({ path: saved('a.zip', bytes), entry });
  const declaring = (offset: number, value: number) => {
    const copy = Buffer.from(archive);
    copy.writeUInt32LE(value, copy.lastIndexOf('PK\x01\x02') + offset);
    return copy;
  };
  expect((await read(archive)).pixels[999]).toBe(7);
  await expect(read(archive, 'b.pgm')).rejects.toThrow('a.zip (b.pgm): the archive has no such member.');
  await expect(read(declaring(24, 4e9))).rejects.toThrow('over the limit of 64 MB');
  await expect(read(declaring(24, 100))).rejects.toThrow('too many bytes');
  await expect(read(declaring(16, 0))).rejects.toThrow('checksum');
});
