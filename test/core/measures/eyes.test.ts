import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { unwarped } from '../../../src/core/features/face-features.ts';
import { DEGREE, rotate, rotationOf } from '../../../src/core/head-geometry/angles.ts';
import { directionOf, gazeOf } from '../../../src/core/head-geometry/gaze-vector.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import {
  calibrated,
  fitGazeCalibration,
  implausibleAxis,
} from '../../../src/core/measures/gaze/calibration.ts';
import { FaceMeasurer } from '../../../src/worker/models/face-measurer.ts';
import { filmed } from '../../support/filmed.ts';
import { kernels } from '../../support/kernels.ts';

const film = filmed(3, 350);
const measurer = new FaceMeasurer(kernels, ['all']);
const pyramid = new Pyramid(kernels);
const still = { yaw: 0, pitch: 0, roll: 0, blink: 0, jaw: 0, smile: 0 };

function measured({ image, labels }: ReturnType<typeof film>, hidden?: number[]): any {
  return measurer.measure(unwarped(pyramid.load(image)), {
    landmarks: { scheme: 'face68', points: labels, hidden },
  });
}

test.for([
  [20, 0, 0],
  [-20, 0, 0.3],
  [0, 12, 0],
])('finds pupils that look %i° left and %i° up', ([yaw, pitch, roll]) => {
  const frame = film(0, { ...still, roll, gaze: { yaw: yaw * DEGREE, pitch: pitch * DEGREE } });
  const values = measured(frame);
  for (const [eye, side] of ['left', 'right'].entries()) {
    const { x, y } = frame.pupils![eye];
    expect(Math.hypot(values[`pupil_${side}_x`] - x, values[`pupil_${side}_y`] - y)).toBeLessThan(1.2);
  }
  const ahead = measured(film(0, { ...still, roll, gaze: { yaw: 0, pitch: 0 } }));
  expect(Math.abs(values.gaze_yaw - ahead.gaze_yaw - yaw)).toBeLessThan(5);
  expect(Math.abs(values.gaze_pitch - ahead.gaze_pitch - pitch)).toBeLessThan(5);
});

test('measures the lids and the lips, and gives a shut eye no pupil', () => {
  const [rest, moved] = [measured(film(0, still)), measured(film(0, { ...still, blink: 1, jaw: 1 }))];
  expect(rest.eye_open_left).toBeGreaterThan(0.2);
  expect(rest.mouth_open).toBeLessThan(0.01);
  expect(moved.eye_open_right).toBeLessThan(0.05);
  expect(moved.mouth_open).toBeGreaterThan(0.08);
  expect([moved.pupil_left_x, moved.pupil_right_y, moved.gaze_yaw]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a mouth below the picture has no opening', () => {
  const shot = film(0, still);
  const { width, pixels } = shot.image;
  const height = Math.round(shot.labels[2 * 33 + 1]);
  const values = measured({ ...shot, image: { width, height, pixels: pixels.subarray(0, width * height) } });
  expect(values.mouth_open).toBeNaN();
  expect(values.eye_open_left).toBeGreaterThan(0.2);
});

test('a label of a few unnamed points is measured on the face that it lies on', () => {
  const shot = film(0, still);
  const landmarks = { scheme: 'points4', points: shot.labels.slice(2 * 48, 2 * 52) };
  const values = measurer.measure(unwarped(pyramid.load(shot.image)), { landmarks })!;
  expect(Math.abs(values.pupil_left_x - measured(shot).pupil_left_x)).toBeLessThan(2);
});

test('leaves a hidden or covered eye empty, and takes gaze from the other', () => {
  const covered = film(0, still);
  const { pixels, width } = covered.image;
  const [x, y] = [covered.labels[72], covered.labels[73]].map(Math.round);
  for (let row = y - 20; row < y + 18; row++) pixels.fill(150, row * width + x - 12, row * width + x + 42);
  for (const values of [measured(covered), measured(film(0, still), [36, 37, 41])]) {
    expect([values.eye_open_left, values.pupil_left_x]).toEqual([undefined, undefined]);
    expect([values.eye_open_right, values.pupil_right_x, values.gaze_yaw].every(Number.isFinite)).toBe(true);
  }
});

const angle = fc.double({ min: -70, max: 70, noNaN: true });
const near = ({ yaw, pitch }, digits = 5) => ({
  yaw: expect.closeTo(yaw, digits),
  pitch: expect.closeTo(pitch, digits),
});

test('a gaze has the angles of a head that points the same way', async () => {
  await fc.assert(
    fc.property(angle, angle, (yaw, pitch) => {
      expect(gazeOf(rotate(rotationOf({ yaw, pitch, roll: 0 }), 0, 0, -1))).toEqual(near({ yaw, pitch }));
      expect(gazeOf(directionOf({ yaw, pitch }))).toEqual(near({ yaw, pitch }));
    }),
    { seed: 1 },
  );
});

test('a calibration undoes an offset and a gain, takes only an offset from one target, and notices a wrong sign', () => {
  const seen = ({ yaw, pitch }) => ({ yaw: 0.7 * yaw + 6, pitch: 1.2 * pitch - 9 });
  const known = [-25, 0, 25].flatMap((yaw) =>
    [-15, 15].map((pitch) => ({ truth: { yaw, pitch }, estimate: seen({ yaw, pitch }) })),
  );
  const other = { yaw: 10, pitch: -5 };
  expect(calibrated(fitGazeCalibration(known), seen(other))).toEqual(near(other, 0));
  expect(fitGazeCalibration(known.slice(0, 1)).yaw).toEqual({ gain: 1, offset: -13.5 });
  expect(implausibleAxis(fitGazeCalibration(known))).toBeUndefined();
  const upsideDown = known.map(({ truth, estimate }) => ({
    estimate,
    truth: { ...truth, pitch: -truth.pitch },
  }));
  expect(implausibleAxis(fitGazeCalibration(upsideDown))).toBe('pitch');
});
