import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Pyramid } from '../../../../src/core/image/pyramid.ts';
import { Random } from '../../../../src/core/random.ts';
import { face68 } from '../../../../src/core/shapes/face-schemes.ts';
import { boxCentre } from '../../../../src/core/shapes/shape.ts';
import { onMeanFace } from '../../../../src/core/shapes/templates.ts';
import { rasterOf } from '../../../../src/formats/media/still.ts';
import { loadPoseEstimator } from '../../../../src/worker/models/estimators.ts';
import { kernels } from '../../../support/kernels.ts';
import { franck } from '../../../support/pictures.ts';
import { turnedFace } from '../../../support/turned-faces.ts';

const pyramid = new Pyramid(kernels);
const estimator = loadPoseEstimator(kernels, 'auto');
const estimate = (image, follows = false) => estimator.estimate(pyramid.load(image), follows);
const grey = (picture) => rasterOf(picture.removeAlpha().toColourspace('b-w'));

/** A row of portraits, each of its own width; 0 leaves the place empty. */
async function group(...widths: number[]) {
  const portraits = await Promise.all(
    widths.map(async (width) => width && sharp(franck).resize(width).toBuffer()),
  );
  const places = portraits.flatMap((input, i) => (input ? [{ input, left: 300 * i, top: 0 }] : []));
  const wall = sharp({ create: { width: 600, height: 240, channels: 3, background: '#888' } });
  return grey(sharp(await wall.composite(places).png().toBuffer()));
}

function placeIn(image, follows = true) {
  const face = estimate(image, follows);
  return face && Math.floor(boxCentre(face.box).x / 300);
}

test.each([
  [0, 'frontal', 'frontal'],
  [-35, 'middle-right', 'middle-left'],
  [-80, 'right', 'left'],
])('a head turned by %d° is %s, and its mirror image %s', async (yaw, direct, mirrored) => {
  const { image } = turnedFace(yaw);
  const flopped = await grey(sharp(image.pixels, { raw: { ...image, channels: 1 } }).flop());
  expect([image, flopped].map((picture) => estimate(picture)?.poseClass)).toEqual([direct, mirrored]);
});

test.each([-35, 20])('turning the picture clockwise by %d° changes roll alone', async (degrees) => {
  const upright = estimate(await grey(sharp(franck))).pose;
  const { yaw, pitch, roll } = estimate(await grey(sharp(franck).rotate(degrees))).pose;
  expect(Math.abs(roll - upright.roll - degrees)).toBeLessThan(2);
  expect(Math.hypot(yaw - upright.yaw, pitch - upright.pitch)).toBeLessThan(4);
});

test.each([
  [1, 1],
  [3, 900],
  [900, 30],
  [200, 200],
])('noise of %d x %d pixels holds no head', (width, height) => {
  const random = new Random(1);
  const pixels = Uint8Array.from({ length: width * height }, () => random.below(256));
  expect(estimate({ width, height, pixels })).toBeUndefined();
});

test('a video keeps to its head beside a like one, and a new picture starts afresh', async () => {
  const rival = await group(245, 295);
  expect(placeIn(await group(245, 0), false)).toBe(0);
  for (let frame = 0; frame < 20; frame++) expect(placeIn(rival)).toBe(0);
  expect(placeIn(rival, false)).toBe(1);
});

test('a hidden head is waited for before a smaller one is taken, and is taken back', async () => {
  const [both, smaller] = [await group(295, 170), await group(0, 170)];
  expect(placeIn(both, false)).toBe(0);
  const hidden = Array.from({ length: 40 }, () => placeIn(smaller));
  expect([hidden[0], hidden[20], hidden[39]]).toEqual([undefined, undefined, 1]);
  expect(Array.from({ length: 20 }, () => placeIn(both)).at(-1)).toBe(0);
});

test('landmarks say which head is the main one, unless they lie on none', async () => {
  pyramid.load(await group(300, 200));
  const placeAt = (x, y) => {
    const { box } = estimator.estimate(pyramid, false, Float64Array.of(x - 30, y - 30, x + 30, y + 30));
    return Math.floor(boxCentre(box).x / 300);
  };
  const { x, y } = boxCentre(estimator.detectAll(pyramid)[1].box);
  expect([placeAt(x, y), placeAt(560, 200)]).toEqual([1, 0]);
});

test('only a confident fit gives a pose where the detector finds no head', async () => {
  pyramid.load(await group());
  const points = onMeanFace(face68).map((value) => 120 + value / 2);
  expect(estimator.at(pyramid, points, false)).toBeUndefined();
  expect(boxCentre(estimator.at(pyramid, points, true).box).x).toBeCloseTo(120, 0);
});
