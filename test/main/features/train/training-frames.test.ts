import { expect, test } from 'vitest';
import { isHeldOutSplit } from '../../../../src/core/records/held-out-splits.ts';
import { markSubjects } from '../../../../src/main/features/curate/marks.ts';
import { requireTrainingFrames } from '../../../../src/main/features/train/train-model.ts';
import { readLabelledImages } from '../../../../src/worker/training/training-labels.ts';
import { drawnFaces } from '../../../support/drawn-faces.ts';
import { addFrames, face, openLibrary, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

test('splits for scoring are known by their usual names', () => {
  const held = ['test', 'Test 2', 'val', 'validation', 'hold-out', 'dev', 'testset'];
  expect([...held, 'train', 'train+val', 'fold 1', 'latest', 'interval'].filter(isHeldOutSplit)).toEqual(
    held,
  );
});

test('training leaves out test and validation frames, their copies and their folders, unless they are asked for', () => {
  const library = openLibrary();
  const ids = addFrames(
    library,
    'lab',
    people(4, 2).map((frame, checksum) => ({ ...frame, checksum })),
  );
  ['train', 'test', 'validation'].forEach((value, i) =>
    markSubjects(library, [i + 1], { kind: 'split', value }),
  );
  const others = [
    { name: 'copy.jpg', checksum: 2 },
    { name: 'test/new.jpg', checksum: 20 },
  ];
  addFrames(
    library,
    'more',
    others.map((frame) => ({ ...frame, faces: [face(0)] })),
    '/elsewhere',
  );

  expect(requireTrainingFrames(library, {}, {})).toEqual({
    frameIds: [...ids.slice(0, 2), ...ids.slice(6)],
    heldOut: { test: 4, validation: 2 },
  });
  expect(() => requireTrainingFrames(library, { subjectIds: [2] }, {})).toThrow(
    '2 labelled frames of the test split',
  );
  expect(requireTrainingFrames(library, { splits: ['test'] }, {}).frameIds).toEqual(ids.slice(2, 4));
  expect(requireTrainingFrames(library, {}, { allSplits: true }).frameIds).toHaveLength(10);
});

test('plain files in a test folder are left out, unless that folder is named', async () => {
  const files = Object.entries(await drawnFaces(2, 1)).filter(([name]) => name !== 'boxes.csv');
  const root = scratch(
    Object.fromEntries(files.map(([name, content]) => [`${name < '1' ? 'train' : 'test'}/${name}`, content])),
  );
  const read = async (paths: string[], options = {}) => {
    const context = { signal: new AbortController().signal, progress() {} };
    const { images, heldOut } = await readLabelledImages(
      { source: { kind: 'paths', paths }, options },
      context,
      [],
    );
    return [images.length, heldOut];
  };
  expect(await read([root])).toEqual([1, { test: 1 }]);
  expect(await read([`${root}/train`, `${root}/test`])).toEqual([2, {}]);
  expect(await read([root], { allSplits: true })).toEqual([2, {}]);
});
