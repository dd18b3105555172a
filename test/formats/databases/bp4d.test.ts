import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readGrey } from '../../../src/formats/media/read-media.ts';
import { bp4dFiles } from '../../support/databases/bp4d.ts';
import { pointRows, pointsOf } from '../../support/databases/common.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const subjects = ['F001'];

test.each([
  { plus: false, first: 1, pose: { pitch: 0, yaw: 30, roll: 0 }, mesh: '003.obj' },
  { plus: true, first: 0, pose: { pitch: 0, yaw: -20, roll: 5 }, mesh: '0002.obj' },
])('matches labels to images and counts empty entries (plus: $plus)', async ({ plus, first, pose, mesh }) => {
  const { frames, skipped } = await scanAll(scratch(await bp4dFiles({ plus, subjects })));
  expect(frames.map((frame) => pointsOf(frame)[0])).toEqual([11.5, undefined, 13.5, 14.5]);
  expect(frames[2]).toMatchObject({
    subject: 'F001',
    sequence: 'F001_T1',
    faces: [{ landmarks: { scheme: 'face49' } }],
  });
  expect(frames[2].metadata).toEqual({
    task: 'T1',
    sex: 'female',
    frame: first + 2,
    ...pose,
    AU1: 0,
    AU12: 1,
    occluded: 0,
    mesh,
    meshLandmarks: plus ? '../../../3DFeatures/F001_T1.mat' : undefined,
  });
  expect(skipped).toEqual([
    { file: expect.stringContaining('F001_T1.mat'), reason: 'It is empty for 1 frame, imported unlabelled.' },
  ]);
});

test.each([
  { file: 'bp4d.mat', plus: false, pose: { pitch: 0, yaw: 30, roll: 0 } },
  { file: 'bp4d-plus.mat', plus: true, pose: { pitch: 10, yaw: -20, roll: 5 } },
])('reads $file, written by another program, though it has fewer frames', async ({ file, plus, pose }) => {
  const files = await bp4dFiles({ plus, subjects });
  files['2DFeatures/F001_T1.mat'] = readFileSync(`test/fixtures/mat/${file}`);
  const { frames } = await scanAll(scratch(files));
  expect(frames.map(pointsOf)).toEqual([pointRows(49, 1).flat(), [], pointRows(49, 3).flat(), []]);
  expect(frames[0].metadata).toMatchObject(pose);
});

test('shifts landmarks and action units alike by the frame offset', async () => {
  const root = scratch(await bp4dFiles({ subjects }));
  const { frames, skipped } = await scanAll(root, { frameOffset: -1, origin: 1 });
  expect(frames.map((frame) => pointsOf(frame)[0])).toEqual([undefined, 12.5, 13.5, undefined]);
  expect(frames.map(({ metadata }) => metadata!.AU1)).toEqual([undefined, 0, 1, undefined]);
  expect(skipped.at(-1)!.reason).toBe('It labels 1 frame with no image.');
});

test('orders frames by number whatever their padding', async () => {
  const { frames } = await scanAll(
    scratch({ 'F001/T1/0100.jpg': 'x', 'F001/T1/099.jpg': 'x', 'F001/T1/2.jpg': 'x' }),
  );
  expect(frames.map(({ metadata }) => metadata!.frame)).toEqual([2, 99, 100]);
});

test('reads zipped subjects beside unpacked ones, each once', async () => {
  const unpacked = await bp4dFiles({ plus: true, subjects: ['M002'] });
  const files = {
    ...(await bp4dFiles({ plus: true, zipped: true })),
    ...unpacked,
    '2D+3D/M003.zip': 'not a zip',
  };
  const { frames, skipped } = await scanAll(scratch(files));
  expect(frames.map(({ subject, media }) => [subject, media.entry])).toEqual([
    ...[0, 1, 2, 3].map((frame) => ['F001', `F001/T1/000${frame}.jpg`]),
    ...Array.from({ length: 4 }, () => ['M002', undefined]),
  ]);
  expect(frames.slice(0, 4).map(pointsOf)).toEqual(frames.slice(4).map(pointsOf));
  expect(await readGrey(frames[0].media)).toMatchObject({ width: 8, height: 6 });
  expect(skipped.filter(({ file }) => file.endsWith('M003.zip'))).toHaveLength(1);
});

test('refuses action units without their header', async () => {
  const files = await bp4dFiles({ plus: true, subjects });
  files['AUCoding/AU_OCC/F001_T1.csv'] = '3,0,9,1,0\n';
  expect((await scanAll(scratch(files))).skipped[0].reason).toBe('Its first row does not list action units.');
});
