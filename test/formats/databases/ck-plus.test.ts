import { expect, test } from 'vitest';
import { ckPlusFiles } from '../../support/databases/ck-plus.ts';
import { pointRows, pointsOf } from '../../support/databases/common.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

test('puts landmarks on every frame, and emotion and FACS on the peak', async () => {
  const { frames } = await scanAll(scratch(await ckPlusFiles({ subjects: 1 })));
  expect(frames[1]).toMatchObject({ subject: 'S900', sequence: 'S900_001' });
  expect(pointsOf(frames[1])).toEqual(pointRows(68, 2).flat());
  const facs = { facs: '6+12', AU6: 1, AU12: 1, AU12Intensity: 4 };
  expect(frames[1].metadata).toEqual({ frame: 2, sequenceEmotion: 'happy' });
  expect(frames[2].metadata).toEqual({ frame: 3, sequenceEmotion: 'happy', emotion: 'happy', ...facs });
  expect(frames[5].metadata).toEqual({ frame: 3, ...facs });
});

test('reads archives that were each unpacked into a folder of their own', async () => {
  const archives = {
    c: 'extended-cohn-kanade-images',
    L: 'Landmarks',
    F: 'FACS_labels',
    E: 'Emotion_labels',
  };
  const files = await ckPlusFiles({ subjects: 1 });
  const nested = Object.entries(files).map(([name, content]) => [`${archives[name[0]]}/${name}`, content]);
  const summary = async (root: string) =>
    (await scanAll(root)).frames.map((frame) => [frame.faces, frame.metadata]);
  expect(await summary(scratch(Object.fromEntries(nested)))).toEqual(await summary(scratch(files)));
});

test('applies a frame offset and reports the labels that it leaves without an image', async () => {
  const { frames, skipped } = await scanAll(scratch(await ckPlusFiles({ subjects: 1 })), { frameOffset: -1 });
  expect(frames.slice(0, 3).map((frame) => pointsOf(frame)[0])).toEqual([12.5, 13.5, undefined]);
  expect(skipped.map(({ reason }) => reason)).toEqual(Array(2).fill('There is no image of frame 0.'));
});

test('reports a short landmark file and an unknown emotion', async () => {
  const files = await ckPlusFiles({ subjects: 1 });
  files['Landmarks/S900/001/S900_001_00000001_landmarks.txt'] = '1 2\n';
  files['Emotion/S900/001/S900_001_00000003_emotion.txt'] = '8';
  const { frames, skipped } = await scanAll(scratch(files));
  expect(frames.map(({ faces }) => faces.length)).toEqual([0, 1, 1, 1, 1, 1]);
  expect(skipped.map(({ reason }) => reason)).toEqual([
    'Its emotion is 8, not one of 0 to 7.',
    'It holds 2 numbers, not 136.',
  ]);
});
