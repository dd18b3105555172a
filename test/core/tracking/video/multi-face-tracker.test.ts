import { expect, test, vi } from 'vitest';
import { unwarped } from '../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../src/core/image/pyramid.ts';
import type { WantedFaces } from '../../../../src/core/models/sdm/fit/face-finder.ts';
import type { GreyImage } from '../../../../src/core/records/frame.ts';
import { learnPointRegression } from '../../../../src/core/shapes/point-regression.ts';
import {
  boundingBox,
  boxCentre,
  distance,
  pointAt,
  selectPoints,
  type Box,
  type Shape,
} from '../../../../src/core/shapes/shape.ts';
import { LiveTracker } from '../../../../src/core/tracking/live-tracker.ts';
import { withSettledIds } from '../../../../src/core/tracking/settled-ids.ts';
import { Tracker } from '../../../../src/core/tracking/tracker.ts';
import { frameSignature } from '../../../../src/core/tracking/video/frame-signature.ts';
import { loadDetector } from '../../../../src/worker/models/detector.ts';
import { openModel } from '../../../../src/worker/models/model-store.ts';
import { loadKernels } from '../../../../src/worker/resources.ts';
import { filmed } from '../../../support/filmed.ts';

const kernels = loadKernels();
const detector = loadDetector(kernels);
const pyramid = new Pyramid(kernels);
const model = openModel('face68');
const frames = (count: number) => Array.from({ length: count }, (_, frame) => frame);
const first = filmed(0, 128)(0).image;
const second = filmed(4, 112)(0).image;
const third = filmed(2, 120)(0).image;
const hand = { width: 84, height: 84, pixels: new Uint8Array(84 * 84).fill(150) };

/** Pictures side by side or over each other, each by its centre, before a wall of stripes. */
function scene(...layers: [GreyImage, number][]) {
  const [width, height] = [400, 140];
  const pixels = new Uint8Array(width * height).map((_, i) => ((i % width) % 40 < 20 ? 60 : 200));
  for (const [layer, x] of layers) {
    for (let row = 0; row < layer.height; row++) {
      const at = (row + (height - layer.height) / 2) * width + x - layer.width / 2;
      pixels.set(layer.pixels.subarray(row * layer.width, (row + 1) * layer.width), at);
    }
  }
  return { width, height, pixels };
}

function shapes(images: GreyImage[], wanted: WantedFaces = 'largest', follow = true, firstBoxes: Box[] = []) {
  const tracker = new Tracker(kernels, detector, model, { wanted });
  return images.map((image, frame) => {
    const video = follow ? { slot: 0, first: frame === 0, signature: frameSignature(image) } : undefined;
    return tracker
      .track(unwarped(pyramid.load(image)), { boxes: frame === 0 ? firstBoxes : [], video })
      .map((face) => face.landmarks.points);
  });
}

/** Where each frame's faces are, to the nearest 100 pixels. */
const places = (images: GreyImage[], wanted?: WantedFaces) =>
  shapes(images, wanted).map((faces) =>
    faces.map((shape) => Math.round(boxCentre(boundingBox(shape)).x / 100)),
  );

const apart = (a: Shape, b: Shape, points = frames(68)) =>
  points.reduce((sum, point) => sum + distance(pointAt(a, point), pointAt(b, point)), 0) / points.length;

test('a covered face is missing for as long as it takes, and never the one beside it', () => {
  const both = scene([first, 100], [second, 300]);
  const covered = scene([first, 100], [second, 300], [hand, 100]);
  const found = places(frames(70).map((frame) => (frame >= 3 && frame < 65 ? covered : both)));
  expect(found).toEqual(frames(70).map((frame) => (frame >= 3 && frame < 65 ? [] : [1])));
});

test('a larger newcomer does not take the track, and is listed second when all faces are wanted', () => {
  const images = frames(24).map((frame) =>
    frame < 3 ? scene([second, 300]) : scene([first, 100], [second, 300]),
  );
  expect(places(images).flat()).toEqual(frames(24).map(() => 3));
  expect(places(images, 'all').at(-1)).toEqual([3, 1]);
});

test('somebody who passes in front does not carry the track away', () => {
  const found = places(frames(51).map((frame) => scene([first, 200], [second, 340 - 5 * frame])));
  expect(new Set(found.flat())).toEqual(new Set([2]));
  expect(found.at(-1)).toEqual([2]);
});

test('a person is known again wherever they turn up', () => {
  expect(places([scene([first, 100]), scene([first, 100]), scene([first, 300])])).toEqual([[1], [1], [3]]);
});

test('a box in the first frame chooses the person', () => {
  const images = frames(4).map(() => scene([first, 100], [second, 300]));
  const [last] = shapes(images, 'largest', true, [{ x: 270, y: 42, width: 60, height: 60 }]).at(-1)!;
  expect(Math.abs(boxCentre(boundingBox(last!)).x - 300)).toBeLessThan(10);
});

test('a person is found again after a cut', () => {
  const elsewhere = scene([first, 300]);
  for (let row = 0; row < elsewhere.height; row++) elsewhere.pixels.fill(30, row * 400, row * 400 + 230);
  expect(places([scene([first, 100]), scene([first, 100]), elsewhere, elsewhere])).toEqual([
    [1],
    [1],
    [3],
    [3],
  ]);
});

/** The faces in each shot's last frame, as id@place. A shot is [frames, ...layers]. */
async function people(shots: [number, ...[GreyImage, number][]][], settings: any = {}, recalled: any[] = []) {
  const tracker = new Tracker(kernels, detector, settings.model ?? model, { wanted: 'all', ...settings });
  const rows = shots.flatMap(([count, ...layers], shot) =>
    frames(count).map((frame) => {
      const image = scene(...layers);
      const loaded = unwarped(pyramid.load(image));
      const context = {
        boxes: [],
        video: { slot: 0, first: shot + frame === 0, signature: frameSignature(image) },
      };
      if (shot > 0 || recalled.length === 0) return { shot, faces: [tracker.track(loaded, context)] };
      tracker.recall(loaded, context, recalled);
      return { shot, faces: [recalled] };
    }),
  );
  await Array.fromAsync(withSettledIds(rows));
  const named = ({ id, landmarks }) =>
    `${id}@${Math.round(boxCentre(boundingBox(landmarks.points)).x / 100)}`;
  const ids = shots.map((_, shot) =>
    rows
      .findLast((row) => row.shot === shot)!
      .faces[0].map(named)
      .sort()
      .join(' '),
  );
  return { ids, rows: rows as any[] };
}

const COMING_AND_GOING: Parameters<typeof people>[0] = [
  [2, [first, 100], [second, 300]],
  [2],
  [4, [third, 100]],
  [4, [second, 100], [first, 300]],
  [4, [third, 300]],
];

test('an id lasts through absence and a change of places, and a newcomer in the same place gets a new one', async () => {
  expect((await people(COMING_AND_GOING)).ids).toEqual(['0@1 1@3', '', '2@1', '0@3 1@1', '2@3']);
});

const LIPS = [48, 51, 54, 57];
const base = openModel('head68');
const OWN_POINTS = {
  'only the lips': {
    card: { ...base.card, kind: 'transfer', scheme: 'points4' },
    base,
    regression: learnPointRegression(
      [{ fit: base.meanShape, label: selectPoints(base.meanShape, LIPS) }],
      base.meanShape,
      [],
    ),
    stages: [],
    errors: new Float32Array(),
  },
  'points that have no names': { ...model, card: { ...model.card, scheme: 'points68' } },
};

test.each(Object.entries(OWN_POINTS))('a model of %s tells people apart as well', async (_, own) => {
  const { ids, rows } = await people(COMING_AND_GOING, { model: own });
  expect(ids).toEqual(['0@1 1@3', '', '2@1', '0@3 1@1', '2@3']);
  expect(rows[0].faces[0]).toHaveLength(2);
});

test("Live's adapting fit of only the lips starts on the same face as the generic one", () => {
  const live = new LiveTracker(kernels, detector, OWN_POINTS['only the lips'], { method: 'auto' });
  const image = scene([first, 100]);
  const { generic, adaptive } = live.next(unwarped(pyramid.load(image)), frameSignature(image));
  expect(apart(generic!.landmarks.points, adaptive!.landmarks.points, frames(4))).toBeLessThan(1);
});

test('one wanted person stays the only one, and the others are owned up to', async () => {
  const { ids, rows } = await people(COMING_AND_GOING, { wanted: 'largest' });
  expect(ids).toEqual(['0@1', '', '', '0@3', '']);
  expect(rows.at(-1).othersSeen).toBe(true);
  const alone = await people([[2, [first, 100]], [2], [4, [first, 300]]], { wanted: 'largest' });
  expect(alone.ids).toEqual(['0@1', '', '0@3']);
  expect(alone.rows.some((row) => row.othersSeen || row.faces[0][0]?.othersSeen)).toBe(false);
});

test('two people who cross keep their ids', async () => {
  const { ids } = await people(frames(56).map((frame) => [1, [first, 200], [second, 340 - 5 * frame]]));
  expect([ids[0], ids.at(-1)]).toEqual(['0@2 1@3', '0@2 1@1']);
});

test('a tracker that starts midway goes on with the ids that it recalls', async () => {
  const [[face]] = (await people([[1, [first, 100]]])).rows[0].faces;
  const shots: any = [
    [1, [first, 100]],
    [4, [third, 100]],
    [4, [first, 300]],
  ];
  expect((await people(shots, {}, [{ ...face, id: 4 }])).ids).toEqual(['4@1', '5@1', '4@3']);
});

test('somebody who is recognised late has their id from the frame in which they came back', async () => {
  const rows: any[] = [
    { id: 0 },
    { id: 1, provisional: 'unknown' },
    { id: 0, formerId: 1 },
    { id: 1, provisional: 'unknown' },
  ];
  const settled = await Array.fromAsync(withSettledIds(rows.map((face) => ({ faces: [[face]] }))));
  expect(settled.map(({ faces }) => faces[0][0].id)).toEqual([0, 0, 0, 1]);
});

test('adapting while tracking learns nothing from whoever takes the place', () => {
  const tracker = new Tracker(kernels, detector, model, { wanted: 'all', online: { method: 'auto' } as any });
  const learn = vi.spyOn(tracker.adapter!, 'learn').mockImplementation(() => {});
  const learnt = [first, first, third, third, third, third].map((person, frame) => {
    const image = scene([person, 100]);
    const video = { slot: 0, first: frame === 0, signature: frameSignature(image) };
    return [
      tracker.track(unwarped(pyramid.load(image)), { boxes: [], video }).length,
      learn.mock.calls.length,
    ];
  });
  expect(learnt.at(-1)).toEqual([1, 2]);
});

test('a still face shakes less than half as much as frame by frame', () => {
  const shoot = filmed(1, 160);
  const images = frames(30).map(() => shoot(0).image);
  const shake = (fits: Shape[][]) =>
    frames(20).reduce((sum, i) => sum + apart(fits[i + 9]![0]!, fits[i + 10]![0]!), 0);
  expect(shake(shapes(images))).toBeLessThan(0.5 * shake(shapes(images, 'largest', false)));
});

test('a moving, blinking face is not lagged behind', () => {
  const shoot = filmed(0, 200);
  const shots = frames(40).map(shoot);
  const images = shots.map(({ image }) => image);
  const [followed, single] = [shapes(images), shapes(images, 'largest', false)] as [Shape[][], Shape[][]];
  const error = (fits: Shape[][]) =>
    shots.reduce((sum, { labels }, i) => sum + apart(fits[i]![0]!, labels), 0);
  expect(error(followed)).toBeLessThan(1.01 * error(single));
  const openings = (fits: Shape[][]) => fits.map(([shape]) => shape![83]! - shape![75]!);
  const shut = (values: number[]) => values.indexOf(Math.min(...values));
  expect(shut(openings(followed))).toBe(shut(openings(single)));
});
