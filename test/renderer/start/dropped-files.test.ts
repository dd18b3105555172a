import { expect, test } from 'vitest';
import { listFiles } from '../../../src/renderer/start/dropped-files.ts';

test('a video dropped with photos stays apart from them, with its labels', async () => {
  const files = ['a.jpg', 'a.pts', 'clip.mp4', 'clip.csv'].map((name) => new File(['x'], name));
  expect((await listFiles(files, new AbortController().signal)).map(({ name }) => name)).toEqual([
    'Dropped files/a.jpg',
    'Dropped files/a.pts',
    'clip.mp4',
    'clip.csv',
  ]);
});
