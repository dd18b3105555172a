import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GREY_LEVEL, voteTable } from '../../../src/core/features/hog.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

const { heap } = kernels;
const upTo = (max: number, step = 1) => fc.integer({ min: 1, max }).map((count) => step * count);

/** A third of its levels are black or white, so that the largest gradients occur. */
function noise(length: number, seed: number) {
  const random = new Random(seed);
  const level = () => 255 * GREY_LEVEL * Math.min(1, Math.max(0, 0.5 + random.within(0.75)));
  return heap.copy(Int16Array, Array.from({ length }, level));
}

test('the votes for eight orientations are those of the general kernel', () =>
  fc.assert(
    fc.property(upTo(5, 8), upTo(5, 2), fc.nat(), (width, height, seed) => {
      using _ = heap.scope();
      const canvas = noise(width * (height + 2), seed).byteOffset;
      const table = heap.copy(Int16Array, voteTable(8)).byteOffset;
      const [dx, dy, general, fast] = [0, 1, 2, 3].map(() => heap.zeros(Int16Array, 2 * width * height));
      kernels.gradients(canvas, width, height, dx.byteOffset, dy.byteOffset);
      kernels.softVotes(dx.byteOffset, dy.byteOffset, width, height, table, general.byteOffset);
      kernels.octantVotes(canvas, width, height, table, fast.byteOffset);
      // A product that ends in exactly a half may be rounded either way.
      expect(Math.max(...fast.map((vote, i) => Math.abs(vote - general[i])))).toBeLessThanOrEqual(1);
    }),
  ));

test('channels of any size are blurred by [1 2 1], with repeated borders', () =>
  fc.assert(
    fc.property(upTo(6), upTo(6), fc.nat(), (width, height, seed) => {
      using _ = heap.scope();
      const source = noise(8 * width * height, seed);
      const blurred = heap.zeros(Int16Array, source.length);
      kernels.blurChannels(source.byteOffset, width, height, blurred.byteOffset);
      const tent = (at, centre, length) =>
        (at(Math.max(0, centre - 1)) + 2 * at(centre) + at(Math.min(length - 1, centre + 1))) / 4;
      const gaps = Array.from(blurred, (level, i) => {
        const column = (x) =>
          tent((y) => source[8 * (y * width + x) + (i % 8)], Math.floor(i / 8 / width), height);
        return Math.abs(level - tent(column, (i >> 3) % width, width));
      });
      expect(Math.max(...gaps)).toBeLessThanOrEqual(1.5);
    }),
  ));

test('rooted gradients agree with their definition', () =>
  fc.assert(
    fc.property(upTo(3, 4), fc.nat(), (side, seed) => {
      using _ = heap.scope();
      const width = 2 * side + 2;
      const canvas = noise(width ** 2, seed);
      const block = (x, y) =>
        [0, 1, width, width + 1].reduce((sum, i) => sum + canvas[2 * (y * width + x) + i], 0);
      const expected = Array.from({ length: 2 * side ** 2 }, (_, i) => {
        const [x, y] = [1 + (i % side), 1 + Math.floor(i / (2 * side))];
        const gradient = [block(x, y) - block(x - 1, y), block(x, y) - block(x, y - 1)];
        return gradient[Math.floor(i / side) % 2] / Math.sqrt(Math.hypot(...gradient) + GREY_LEVEL);
      });
      const found = heap.zeros(Float32Array, expected.length);
      kernels.rootedGradients(canvas.byteOffset + 4 * (width + 1), width, side, GREY_LEVEL, found.byteOffset);
      const length = Math.hypot(...expected);
      expect([...found]).toEqual(expected.map((value) => expect.closeTo(value / length, 5)));
    }),
  ));
