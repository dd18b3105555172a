import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import type { GreyImage } from '../../../src/core/records/frame.ts';
import { span } from '../../../src/core/shapes/scheme.ts';
import { baselineJpeg } from '../../../src/formats/media/jpeg-layout.ts';
import { jpegLuma } from '../../../src/formats/media/jpeg-luma.ts';
import { readGrey, readLuma } from '../../../src/formats/media/read-media.ts';
import { loadKernels } from '../../../src/worker/resources.ts';
import { franck } from '../../support/pictures.ts';
import { scratch } from '../../support/scratch.ts';

const photo = () => sharp(franck).resize(131, 97);
const saved = (name: string, bytes: Uint8Array) => ({ path: join(scratch({ [name]: bytes }), name) });
const video = (name: string) => resolve('test/fixtures/video', name);

function meanDifference(a: GreyImage, b: GreyImage) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  return a.pixels.reduce((sum, value, i) => sum + Math.abs(value - b.pixels[i]), 0) / a.pixels.length;
}

test.each<[string, () => Sharp]>([
  ['grey', () => photo().toColourspace('b-w').jpeg()],
  ['4:4:4', () => photo().jpeg({ chromaSubsampling: '4:4:4' })],
  ...span(1, 8).map((orientation): [string, () => Sharp] => [
    `orientation ${orientation}`,
    () => photo().withMetadata({ orientation }).jpeg(),
  ]),
])('FFmpeg gives the picture that libvips shows: %s', async (_, make) => {
  const bytes = await make().toBuffer();
  const luma = await jpegLuma(baselineJpeg(bytes)!);
  expect(meanDifference(luma!, await readGrey(saved('a.jpg', bytes)))).toBeLessThan(0.3);
});

test('other JPEGs are left to libvips', async () => {
  // Naming the components R, G and B in the frame's and the scan's header makes an RGB file.
  const rgb = await photo().jpeg({ chromaSubsampling: '4:4:4' }).toBuffer();
  const [frame, scan] = ['ffc0', 'ffda'].map((marker) => rgb.indexOf(marker, 0, 'hex'));
  for (const [i, name] of Buffer.from('RGB').entries())
    rgb[frame + 10 + 3 * i] = rgb[scan + 5 + 2 * i] = name;
  const others = [photo().jpeg({ progressive: true }), photo().toColourspace('cmyk').jpeg()];
  for (const bytes of [rgb, ...(await Promise.all(others.map((other) => other.toBuffer())))]) {
    const media = saved('a.jpg', bytes);
    expect(meanDifference(await readLuma(media), await readGrey(media))).toBe(0);
  }
});

test('a JPEG that is cut off anywhere is refused, and the next is read', async () => {
  const bytes = await photo().withMetadata({ orientation: 6 }).jpeg().toBuffer();
  for (const length of [3, 30, 300, bytes.length - 700, bytes.length - 20]) {
    const media = saved('a.jpg', bytes.subarray(0, length));
    await expect(readLuma(media)).rejects.toThrow(/a\.jpg: .*(cut off|known format)/);
  }
  const hollow = Buffer.concat([bytes.subarray(0, -700), bytes.subarray(-2)]);
  expect(await jpegLuma(baselineJpeg(hollow)!)).toBeUndefined();
  expect(await readLuma(saved('a.jpg', bytes))).toMatchObject({ width: 97, height: 131 });
});

test.each(['large.mp4', 'clockwise.mov', 'wide-pixels.mp4', 'ten-bit.mov', 'vp9.webm', 'palette.avi'])(
  '%s: a pyramid gets the same pixels from the luma as from the scaler',
  async (name) => {
    const media = { path: video(name), frame: 2 };
    const loaded = new Pyramid(loadKernels()).load(await readLuma(media));
    expect(meanDifference(loaded, await readGrey(media))).toBe(0);
  },
);

test('threads do not change the frames of a damaged video', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const bytes = readFileSync(video('large.mp4'));
  const at = Math.round(0.4 * bytes.length);
  bytes.fill(0x55, at, at + 40);
  const framesOn = (threads: string, path: string) => {
    vi.stubEnv('LINEAMENT_THREADS', threads);
    const sum = ({ pixels }: GreyImage) => pixels.reduce((total, level) => total + level, 0);
    return Promise.all(span(0, 15).map((frame) => readLuma({ path, frame }).then(sum, () => NaN)));
  };
  const alone = await framesOn('1', saved('a.mp4', bytes).path);
  expect(await framesOn('3', saved('a.mp4', bytes).path)).toEqual(alone);
  expect(await framesOn('3', video('large.mp4'))).not.toEqual(alone);
});
