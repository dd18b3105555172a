import { expect, test } from 'vitest';
import { pointRows, pointsOf } from '../../support/databases/common.ts';
import { mat5 } from '../../support/databases/mat-writer.ts';
import { multiPieFiles } from '../../support/databases/multi-pie.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

test("reads names and lends a shot's label to its other illuminations", async () => {
  const { frames } = await scanAll(scratch(await multiPieFiles({ subjects: 1 })));
  expect(frames[2]).toMatchObject({ subject: '001', sequence: '001_02_03_051' });
  expect(frames[2].metadata).toEqual({
    session: 2,
    recording: 3,
    expression: 'squint',
    camera: '051',
    yaw: 0,
    illumination: 2,
    labelledIllumination: 1,
  });
  expect(pointsOf(frames[2])).toEqual(pointRows(68).flat());
  const shots = frames.filter(({ metadata }) => metadata!.illumination === 0);
  expect(shots.map(({ metadata, faces }) => [metadata!.yaw, faces[0]?.landmarks!.scheme])).toEqual([
    [0, 'face68'],
    [-90, 'profile39left'],
    [undefined, undefined],
    [90, 'profile39right'],
  ]);
});

test('finds regrouped labels by name, prefers the exact illumination and honours the origin', async () => {
  const root = scratch({
    'images/007_01_02_050_06.png': 'x',
    'images/007_01_02_050_07.png': 'x',
    'My Labels/train/007_01_02_050_06_lm.mat': mat5({ pts: pointRows(68) }),
    'My Labels/test/deep/007_01_02_050_07_lm.mat': mat5({ pts: pointRows(68, 5) }),
  });
  const { frames } = await scanAll(root, { origin: 1 });
  expect(frames.map((frame) => pointsOf(frame).slice(0, 2))).toEqual([
    [9.5, 199],
    [14.5, 199],
  ]);
});

test('reports a label of another point count once, and keeps its images', async () => {
  const files = await multiPieFiles({ subjects: 1 });
  files['MPie_Labels/labels/051/001_02_03_051_01_lm.mat'] = mat5({ pts: pointRows(66) });
  const { frames, skipped } = await scanAll(scratch(files));
  expect(frames).toHaveLength(12);
  expect(skipped).toEqual([
    { file: expect.stringContaining('051_01_lm.mat'), reason: 'It has 66 points, not 68 or 39.' },
  ]);
});

test('gives high-resolution shots their subject', async () => {
  const { frames } = await scanAll(scratch({ 'data/session03/highres/012_03.jpg': 'x' }));
  expect(frames).toMatchObject([{ subject: '012', metadata: { session: 3, camera: 'highres' } }]);
});

test('labels a shot that has no label of its own from a .pts file', async () => {
  const root = scratch({ '05_1/007_01_02_051_06.png': 'x', '05_1/007_01_02_051_06.pts': '1 1\n2 2\n3 5\n' });
  expect(pointsOf((await scanAll(root)).frames[0])).toEqual([0, 0, 1, 1, 2, 4]);
});
