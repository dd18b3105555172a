import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleTexture } from '../../../scripts/portraits/train-appearance.ts';
import { triangleMap, triangulate } from '../../../src/core/image/piecewise-affine.ts';
import { coveredPixels } from '../../../src/core/image/texture.ts';
import { similarity, transformPoint, transformShape } from '../../../src/core/shapes/affine.ts';
import { distance, pointAt } from '../../../src/core/shapes/shape.ts';

const SIDE = 24;
/** Half of these lie on pixel centres, where ties between triangles arise. */
const coordinate = fc.integer({ min: 0, max: 2 * SIDE - 2 }).map((half) => half / 2);
const frames = fc.array(fc.tuple(coordinate, coordinate), { maxLength: 20 }).map((inner) => {
  const reference = Float64Array.of(-1, -1, SIDE, -1, SIDE, SIDE, -1, SIDE, ...inner.flat());
  return { width: SIDE, height: SIDE, reference, triangles: triangulate(reference) };
});

test('a mesh over the grid covers each pixel exactly once', async () => {
  await fc.assert(
    fc.property(frames, (frame) => {
      expect(coveredPixels(frame).sort((a, b) => a - b)).toEqual([...Array(SIDE * SIDE).keys()]);
    }),
  );
});

test('each piece takes its corners to their new places', async () => {
  await fc.assert(
    fc.property(frames, ({ reference, triangles }) => {
      const bent = reference.map((value, i) => value + 3 * Math.sin(i));
      for (const triangle of triangles) {
        const map = triangleMap(reference, bent, triangle);
        for (const point of triangle)
          expect(distance(transformPoint(map, pointAt(reference, point)), pointAt(bent, point))).toBeLessThan(
            1e-8,
          );
      }
    }),
  );
});

test('a texture holds what lies under the shape', async () => {
  const side = 120;
  const pixels = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]).flat();
  const ownCoordinates = { width: side, height: side, channels: 2, pixels };
  await fc.assert(
    fc.property(frames, fc.integer({ min: 0, max: 62 }), (frame, tenths) => {
      const pose = similarity(1.4, tenths / 10, { x: 60, y: 60 });
      const texture = sampleTexture(frame, ownCoordinates, transformShape(pose, frame.reference));
      const errors = coveredPixels(frame).map((pixel, i) =>
        distance(transformPoint(pose, { x: pixel % SIDE, y: Math.floor(pixel / SIDE) }), {
          x: texture[2 * i]!,
          y: texture[2 * i + 1]!,
        }),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-4);
    }),
  );
});
