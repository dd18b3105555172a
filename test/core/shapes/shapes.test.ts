import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/core/random.ts';
import { angleOf, compose, invert, similarity, transformShape } from '../../../src/core/shapes/affine.ts';
import { eyes14, face49, face68, imm58, muct76 } from '../../../src/core/shapes/face-schemes.ts';
import { imputeMissingPoints } from '../../../src/core/shapes/impute-points.ts';
import { alignedTo, fitsScheme, meanShapeOf } from '../../../src/core/shapes/mean-shape.ts';
import { fitRotation, fitSimilarity } from '../../../src/core/shapes/procrustes.ts';
import { span } from '../../../src/core/shapes/scheme.ts';
import { converterTo, pointMapping, schemeById, schemeIdForCount } from '../../../src/core/shapes/schemes.ts';
import { selectPoints } from '../../../src/core/shapes/shape.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';

const mean = openModel('face49').meanShape;
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const poses = fc
  .tuple(between(5, 500), between(-3.1, 3.1), between(-999, 999), between(-999, 999))
  .map(([scale, angle, x, y]) => similarity(scale, angle, { x, y }));
const gap = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

test('Procrustes recovers any similarity, past a right angle and with points missing', async () => {
  await fc.assert(
    fc.property(poses, fc.nat(40), (pose, missing) => {
      const moved = transformShape(pose, mean);
      const fit = fitSimilarity(mean, moved.slice().fill(NaN, 0, 2 * missing));
      expect(gap(transformShape(compose(invert(pose), fit), mean), mean)).toBeLessThan(1e-6);
      const upright = fitSimilarity(mean, transformShape(fitRotation(moved, mean), moved));
      expect(gap([angleOf(upright), upright.x, upright.y], [0, pose.x, pose.y])).toBeLessThan(1e-6);
    }),
  );
});

test.each([face68, face49, eyes14, muct76, imm58])('$id mirrors as face68 does', (scheme) => {
  const { mirror, eyeCorners, face68: map } = scheme;
  expect(mirror.map((point) => mirror[point])).toEqual(span(0, scheme.pointCount - 1));
  expect(eyeCorners.map((point) => map[point])).toEqual([36, 39, 42, 45]);
  expect(mirror.map((point) => map[point])).toEqual(map.map((point) => face68.mirror[point] ?? -1));
});

test("face49's mirror is the published one", () => {
  const runs = [
    [9, 0],
    [10, 13],
    [18, 14],
    [28, 25],
    [30, 29],
    [22, 19],
    [24, 23],
    [37, 31],
    [42, 38],
    [45, 43],
    [48, 46],
  ];
  expect(face49.mirror).toEqual(runs.flatMap(([first, last]) => span(first, last)));
});

test('schemes map through face68, leaving the rest missing', () => {
  const muct = Float64Array.from({ length: 152 }, (_, i) => i >> 1);
  const converted = converterTo(face68)(muct, 'muct76');
  expect([converted[2 * 36], converted[2 * 45], converted[0]]).toEqual([27, 32, NaN]);
  expect(pointMapping(schemeById(schemeIdForCount(189)), face68)).toBeUndefined();
  expect(() => schemeById('points0')).toThrow('Unknown scheme');
});

/** Faces that differ by a smile, each in a pose of its own. */
function smilers(count: number) {
  const random = new Random(1);
  return Array.from({ length: count }, () => {
    const smile = random.within(0.3);
    const shape = mean.map((value, i) => (i >= 62 && i % 2 === 0 ? value * (1 + smile) : value));
    return transformShape(similarity(60 + random.within(20), random.within(0.4), { x: 200, y: 90 }), shape);
  });
}

test('the mean shape and the missing points are recovered though no face is whole', () => {
  const whole = smilers(120);
  const holed = whole.map((shape, i) => shape.slice().fill(NaN, 2 * (i % 46), 2 * (i % 46) + 8));
  const learnt = meanShapeOf(holed, face49);
  expect(gap(alignedTo(mean, learnt), mean)).toBeLessThan(0.02);
  imputeMissingPoints(holed, learnt).forEach((filled, i) => {
    expect(gap(filled, whole[i])).toBeLessThan(1.5);
    expect(filled.filter((_, j) => !Number.isNaN(holed[i][j]))).toEqual(holed[i].filter(Number.isFinite));
  });
});

test('a point that no face has is named, and another order of points is noticed', () => {
  expect(() =>
    meanShapeOf(
      smilers(5).map((shape) => shape.fill(NaN, 4, 6)),
      face49,
    ),
  ).toThrow('the first is point 2');
  expect(fitsScheme(mean, face49)).toBe(true);
  expect(fitsScheme(selectPoints(mean, new Random(1).shuffled(span(0, 48))), face49)).toBe(false);
});
