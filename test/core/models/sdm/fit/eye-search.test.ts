import sharp from 'sharp';
import { expect, test } from 'vitest';
import { unwarped } from '../../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../../src/core/image/pyramid.ts';
import { Random } from '../../../../../src/core/random.ts';
import { span } from '../../../../../src/core/shapes/scheme.ts';
import { distance, pointAt } from '../../../../../src/core/shapes/shape.ts';
import { Tracker } from '../../../../../src/core/tracking/tracker.ts';
import { loadDetector } from '../../../../../src/worker/models/detector.ts';
import { openModel } from '../../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../../support/kernels.ts';
import { labelledStills } from '../../../../support/labelled-stills.ts';

const detector = loadDetector(kernels);
const tracker = new Tracker(kernels, detector, openModel('eyes14'), { wanted: 'all' });
const pyramid = new Pyramid(kernels);
const stills = (await labelledStills()).slice(0, 4);

async function facesIn(picture) {
  const { data, info } = await picture.greyscale().raw().toBuffer({ resolveWithObject: true });
  return tracker.track(unwarped(pyramid.load({ ...info, pixels: data })), { boxes: [] });
}

/** The margins are from the point between the eyes, in eye spans. */
function cut({ bytes, label }, margins: number[]) {
  const corner = pointAt(label, 36);
  const unit = distance(corner, pointAt(label, 45));
  const [left, top, right, bottom] = margins.map((at, i) =>
    Math.round((label[72 + (i % 2)] + label[90 + (i % 2)]) / 2 + at * unit),
  );
  const picture = sharp(bytes).extract({ left, top, width: right - left, height: bottom - top });
  return { picture, unit, corner: { x: corner.x - left, y: corner.y - top } };
}

test.each([
  ['an upper half', [-1.3, -0.8, 1.2, 0.35]],
  ['a strip', [-0.75, -0.28, 0.75, 0.28]],
])('the eyes are found in %s', async (_, margins) => {
  for (const still of stills) {
    const { picture, unit, corner } = cut(still, margins);
    const faces = await facesIn(picture);
    expect(faces).toHaveLength(1);
    expect(distance(pointAt(faces[0].landmarks.points, 0), corner) / unit).toBeLessThan(0.08);
  }
});

test('no eyes are found in mouths, spots or a blank', async () => {
  const random = new Random(1);
  const spot = () =>
    `<ellipse cx="${random.below(320)}" cy="${random.below(200)}" rx="20" ry="9" fill="#333"/>`;
  const spots = span(0, 9).map((count) => {
    const svg = `<svg width="320" height="200"><rect width="320" height="200" fill="#bbb"/>${Array.from({ length: count }, spot).join('')}</svg>`;
    return sharp(Buffer.from(svg)).removeAlpha().blur(2);
  });
  for (const picture of [...spots, ...stills.map((still) => cut(still, [-0.8, 0.35, 0.8, 1.1]).picture)])
    expect(await facesIn(picture)).toEqual([]);
});
