import { expect, test } from 'vitest';
import { unwarped } from '../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../src/core/image/pyramid.ts';
import { AamFitter } from '../../../../src/core/models/aam/aam-fitter.ts';
import { VIEW_NAMES } from '../../../../src/core/models/aam/model.ts';
import { span } from '../../../../src/core/shapes/scheme.ts';
import { readGrey } from '../../../../src/formats/media/read-media.ts';
import { loadDetector } from '../../../../src/worker/models/detector.ts';
import { loadPoseEstimator } from '../../../../src/worker/models/estimators.ts';
import { openModel } from '../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../support/kernels.ts';
import { franck } from '../../../support/pictures.ts';
import { turnedFace } from '../../../support/turned-faces.ts';

const fitter = new AamFitter(kernels, loadDetector(kernels), openModel('aam'));
const pyramid = new Pyramid(kernels);
const turnedBy = (yaw: number) => unwarped(pyramid.load(turnedFace(yaw).image));
const blank = { width: 176, height: 176, pixels: new Uint8Array(176 * 176).fill(90) };

test('finds a real face, and none in a blank picture', async () => {
  const estimator = loadPoseEstimator(kernels, 'aam');
  const { pose, poseClass } = estimator.estimate(pyramid.load(await readGrey({ path: franck })), false);
  expect(poseClass).toBe('frontal');
  expect(Math.abs(pose.yaw)).toBeLessThan(12);
  expect(estimator.estimate(pyramid.load(blank), true)).toBeUndefined();
});

test('follows a head from profile to profile through every view and class', () => {
  const estimator = loadPoseEstimator(kernels, 'aam');
  const yaws = span(8, -8).map((step) => (75 / 8) * step);
  const faces = yaws.map((yaw, frame) => estimator.estimate(turnedBy(yaw).pyramid, frame > 0));
  expect([...new Set(faces.map(({ poseClass }) => poseClass))].join()).toBe(
    'left,middle-left,frontal,middle-right,right',
  );
  faces.forEach(({ pose }, frame) => expect(Math.abs(pose.yaw - yaws[frame])).toBeLessThan(18));
  // The corners of the eye that is turned away.
  expect(faces[0].landmarks.hidden).toEqual(expect.arrayContaining([13, 14]));
  expect(faces.at(-1).landmarks.hidden).toEqual(expect.arrayContaining([15, 16]));
});

test('never jumps from one profile to the other', () => {
  const [left] = fitter.find(turnedBy(75), 'largest');
  const [right] = fitter.find(turnedBy(-75), 'largest');
  expect([left, right].map(({ viewIndex }) => VIEW_NAMES[viewIndex])).toEqual(['left', 'right']);
  const next = fitter.follow(turnedBy(-75), { ...right, viewIndex: left.viewIndex });
  expect(VIEW_NAMES[next.viewIndex]).not.toBe('right');
});

test('loses confidence when the face has gone', () => {
  const [face] = fitter.find(turnedBy(0), 'largest');
  expect(face.confidence).toBeGreaterThan(0.9);
  expect(fitter.follow(unwarped(pyramid.load(blank)), face).confidence).toBeLessThan(0.2);
});
