import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { clamp } from '../../../src/core/numbers.ts';
import { Random } from '../../../src/core/random.ts';
import { compose, IDENTITY, MIRROR, similarity, transformPoint } from '../../../src/core/shapes/affine.ts';
import { kernels } from '../../support/kernels.ts';

const pyramid = new Pyramid(kernels);
const canvas = kernels.heap.zeros(Int16Array, 16 * 8);

function image(width: number, height: number, grey: (x: number, y: number) => number) {
  return {
    width,
    height,
    pixels: Uint8Array.from({ length: width * height }, (_, i) => grey(i % width, Math.floor(i / width))),
  };
}

function warped(map) {
  pyramid.warp(map, { address: canvas.byteOffset, width: 16, height: 8 });
  return Array.from(canvas, (value) => value / 64);
}

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

test('a warp at any scale reads a ramp where the map points', async () => {
  pyramid.load(image(251, 203, (x) => x));
  await fc.assert(
    fc.property(between(0.3, 4.5), between(-3, 3), (scale, angle) => {
      const map = similarity(scale, angle, { x: 125.3, y: 100 });
      const gaps = warped(map).map((value, i) =>
        Math.abs(value - transformPoint(map, { x: i % 16, y: i >> 4 }).x),
      );
      // Each halving rounds a half up.
      expect(Math.max(...gaps)).toBeLessThan(scale < 1.5 ? 0.05 : 0.55);
    }),
  );
});

test('a warp of noise is bilinear at any turn, in the mirror and across the border', async () => {
  const random = new Random(2);
  const noise = image(23, 17, () => random.below(256));
  pyramid.load(noise);
  const bilinear = ({ x, y }) => {
    const [u, v] = [clamp(x, 0, 22 - 1e-9), clamp(y, 0, 16 - 1e-9)];
    const inRow = (at: number) => noise.pixels[at] + (u % 1) * (noise.pixels[at + 1] - noise.pixels[at]);
    const at = 23 * Math.floor(v) + Math.floor(u);
    return inRow(at) + (v % 1) * (inRow(at + 23) - inRow(at));
  };
  const angles = fc.oneof(fc.constant(0), between(-0.7, 0.7), between(-3, 3));
  const places = fc.oneof(fc.integer({ min: -2, max: 24 }), between(-4, 26));
  await fc.assert(
    fc.property(
      between(0.3, 1.49),
      angles,
      places,
      places,
      fc.boolean(),
      (scale, angle, x, y, isMirrored) => {
        const map = compose(similarity(scale, angle, { x, y: y / 2 }), isMirrored ? MIRROR : IDENTITY);
        const gaps = warped(map).map((value, i) =>
          Math.abs(value - bilinear(transformPoint(map, { x: i % 16, y: i >> 4 }))),
        );
        expect(Math.max(...gaps)).toBeLessThan(0.07);
      },
    ),
    { numRuns: 1000 },
  );
});

test('outside the image the border repeats, down to one pixel and however far', () => {
  pyramid.load(image(1, 1, () => 77));
  expect(new Set(warped(similarity(1e7, 1, { x: -1e9, y: NaN })))).toEqual(new Set([77]));
  pyramid.load(image(9, 9, (x) => 10 * x));
  expect(
    warped(similarity(1, 0, { x: -4, y: 50 }))
      .slice(0, 16)
      .map(Math.round),
  ).toEqual([0, 0, 0, 0, 0, 10, 20, 30, 40, 50, 60, 70, 80, 80, 80, 80]);
});

test('warping a cut equals warping the image', () => {
  const random = new Random(1);
  pyramid.load(image(300, 300, () => random.below(256)));
  const map = similarity(2.2, 0.3, { x: 120, y: 110 });
  const whole = warped(map);
  const cut = pyramid.crop({ x: 91, y: 87, width: 100, height: 100 }, 2.2);
  pyramid.load(cut.image);
  expect(cut.image.width).toBe(50);
  expect(warped(compose(cut.fromImage, map))).toEqual(whole);
});
