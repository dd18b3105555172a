import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unwarped } from '../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { span } from '../../../src/core/shapes/scheme.ts';
import { distance, pointAt } from '../../../src/core/shapes/shape.ts';
import { Tracker } from '../../../src/core/tracking/tracker.ts';
import { readGrey } from '../../../src/formats/media/read-media.ts';
import { encodePortraitModel, readPortraitModel } from '../../../src/formats/model/portrait-file.ts';
import { sampleLab } from '../../../src/worker/jobs/sample-lab.ts';
import { loadDetector } from '../../../src/worker/models/detector.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';
import { loadKernels, resourcePath } from '../../../src/worker/resources.ts';
import { runHandler, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const TINY = { subjects: 1, clips: 1, frames: 2, size: 128 };
const SLOW = 60_000;

async function build(params, overrides = {}) {
  const out = params.out ?? join(scratch(), 'lab');
  return (await runHandler(sampleLab, { ...params, out }, [], overrides)).result;
}

test(
  'the scanner reads a lab as it is, and face68 finds and fits every face',
  { timeout: SLOW },
  async () => {
    const result = await build({ subjects: 3, clips: 3, frames: 8 });
    const { frames, skipped } = await scanAll(result.folder);
    expect(skipped).toEqual([]);
    expect(frames).toHaveLength(result.frames);
    expect([...new Set(frames.map(({ subject }) => subject))]).toEqual([
      'sample-01',
      'sample-02',
      'sample-03',
    ]);
    expect([...new Set(frames.map(({ sequence }) => sequence))]).toEqual(['01-talk', '02-turn', '03-smile']);
    expect(readFileSync(join(result.folder, 'SYNTHETIC.md'), 'utf8')).toMatch(/do not exist.*DeBruine/);

    const kernels = loadKernels();
    const pyramid = new Pyramid(kernels);
    const detector = loadDetector(kernels);
    const tracker = new Tracker(kernels, detector, openModel('face68'), { wanted: 'largest' });
    for (const { media, faces } of frames) {
      const { scheme, points } = faces[0]!.landmarks!;
      expect(scheme).toBe('face68');
      const found = tracker.track(unwarped(pyramid.load(await readGrey(media))), { boxes: [] });
      expect(found).toHaveLength(1);
      const gaps = span(0, 67).map((i) =>
        distance(pointAt(points, i), pointAt(found[0]!.landmarks!.points, i)),
      );
      const error =
        gaps.reduce((sum, gap) => sum + gap) / 68 / distance(pointAt(points, 36), pointAt(points, 45));
      expect(error).toBeLessThan(0.06);
    }
  },
);

test('one seed gives one lab, and a larger lab contains it', { timeout: SLOW }, async () => {
  const second = async (params) => {
    const { folder } = await build({ ...TINY, ...params });
    return ['jpg', 'pts'].map((kind) =>
      readFileSync(join(folder, `sample-01/01-talk/0002.${kind}`), 'base64'),
    );
  };
  const first = await second({ seed: 7 });
  expect(await second({ seed: 7, subjects: 2, frames: 3 })).toEqual(first);
  expect(await second({ seed: 8 })).not.toEqual(first);
});

test('a cancelled lab leaves nothing', { timeout: SLOW }, async () => {
  const folder = scratch();
  const controller = new AbortController();
  const overrides = { signal: controller.signal, progress: () => controller.abort() };
  await expect(build({ ...TINY, frames: 30, out: join(folder, 'lab') }, overrides)).rejects.toThrow(/abort/);
  expect(readdirSync(folder)).toEqual([]);
});

test('a corrected label is never overwritten unasked', { timeout: SLOW }, async () => {
  const label = 'sample-01/01-talk/0002.pts';
  const out = scratch({ [label]: 'mine' });
  await expect(build({ ...TINY, out })).rejects.toThrow(/already exists/);
  expect(readFileSync(join(out, label), 'utf8')).toBe('mine');
  expect(readdirSync(out)).toEqual(['sample-01']);
});

test.each([
  [{ subjects: 0 }, /subjects must be a whole number from 1 to 99/],
  [{ size: 200.5 }, /size must be/],
  [{ seed: NaN }, /seed must be/],
  [{ subjects: 99, frames: 9999 }, /at most 100000 frames/],
])('%o is refused', async (params, message) => {
  await expect(build(params)).rejects.toThrow(message);
});

test('the bundled model survives being written again, and damage is named', { timeout: SLOW }, () => {
  const model = readPortraitModel(resourcePath('sample', 'portraits.model'));
  const bytes = encodePortraitModel(model);
  const folder = scratch({ whole: bytes, cut: bytes.subarray(0, -9) });
  const again = readPortraitModel(join(folder, 'whole'));
  expect(again.smile).toEqual(model.smile);
  expect(again.appearance.shape).toEqual(model.appearance.shape);
  expect(() => readPortraitModel(join(folder, 'cut'))).toThrow(/cut is missing or damaged/);
});
