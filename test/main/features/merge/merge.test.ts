import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { saveLabel } from '../../../support/editing.ts';
import { addFrames, faceJson, openLab, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

function colleague(author: string, dataset = 'set', given = people(1, 4)) {
  vi.stubEnv('LINEAMENT_AUTHOR', author);
  const lab = openLab();
  vi.unstubAllEnvs();
  addFrames(lab.library, dataset, given);
  return {
    ...lab,
    edit: (frameId: number, x: number) =>
      saveLabel(lab.library, { frameId, faces: [faceJson(x)], kind: 'corrected' }),
    merge: (other: { dir: string }) => lab.resultOf(lab.api.library.merge.mutate({ path: other.dir })),
    xs: async () => (await lab.frames()).map(({ faces }) => faces[0].landmarks!.points[0]),
    conflicts: async () => (await lab.api.conflicts.list.query({})).conflicts,
  };
}

test('corrections merge in with their authors; disagreements are listed with both versions, and settle both ways', async () => {
  const ours = colleague('first');
  const theirs = colleague('second', 'named otherwise', people(1, 5));
  for (const [frameId, x] of [
    [2, 20],
    [3, 30],
    [4, 40],
  ])
    ours.edit(frameId, x);
  for (const [frameId, x] of [
    [1, 10],
    [1, 11],
    [2, 21],
    [3, 30],
    [5, 50],
  ])
    theirs.edit(frameId, x);
  const revision = theirs.library.revision;

  expect(await ours.merge(theirs)).toMatchObject({
    merged: 1,
    conflicts: 1,
    unchanged: 1,
    skipped: [{ file: 'named otherwise/a/4.jpg' }],
  });
  expect(theirs.library.revision).toBe(revision);
  expect(await ours.xs()).toEqual([11, 20, 30, 40]);
  expect((await ours.api.frames.get.query({ frameId: 1 })).history.map(({ author }) => author)).toEqual([
    'second',
    'second',
    'first',
  ]);
  expect(await ours.merge(theirs)).toMatchObject({ merged: 0, conflicts: 0 });
  const [conflict] = await ours.conflicts();
  expect(conflict).toMatchObject({
    ours: { author: 'first', faces: [faceJson(20)] },
    theirs: { author: 'second', faces: [faceJson(21)] },
  });

  expect(await theirs.merge(ours)).toMatchObject({ merged: 1, conflicts: 1 });
  expect(await theirs.xs()).toEqual([11, 21, 30, 40, 50]);
  await ours.api.conflicts.resolve.mutate({ conflictId: conflict.id, keep: 'ours' });
  expect(await theirs.merge(ours)).toMatchObject({ merged: 1, conflicts: 0 });
  expect([await theirs.xs(), await theirs.conflicts(), await ours.conflicts()]).toEqual([
    [11, 20, 30, 40, 50],
    [],
    [],
  ]);

  theirs.edit(2, 22);
  expect(await ours.merge(theirs)).toMatchObject({ merged: 1, conflicts: 0 });
  expect(await ours.xs()).toEqual([11, 22, 30, 40]);
});

test('a correction made on a different image of the same name is held back', async () => {
  const ours = colleague('first');
  const theirs = colleague(
    'second',
    'set',
    people(1, 4).map((frame) => ({ ...frame, bytes: 2 })),
  );
  theirs.edit(1, 10);
  expect(await ours.merge(theirs)).toMatchObject({ merged: 0, conflicts: 1 });
  expect(await ours.xs()).toEqual([0, 0, 0, 0]);
  await ours.api.conflicts.resolve.mutate({ conflictId: (await ours.conflicts())[0].id, keep: 'theirs' });
  expect(await ours.xs()).toEqual([10, 0, 0, 0]);
});

test('only another, readable library can be merged', async () => {
  const ours = colleague('first');
  await expect(ours.merge(ours)).rejects.toThrow('is this library');
  await expect(ours.merge({ dir: scratch() })).rejects.toThrow('There is no library');
  const dir = scratch({ 'library.sqlite': 'text '.repeat(99) });
  await expect(ours.merge({ dir })).rejects.toThrow('is damaged');
  expect(readFileSync(`${dir}/library.sqlite`, 'utf8')).toBe('text '.repeat(99));
});

test("a version that only sits in a third person's history is not taken as replaced", async () => {
  const [aaa, bbb, ccc] = ['aaa', 'bbb', 'ccc'].map((author) => colleague(author, 'set', people(1, 1)));
  ccc.edit(1, 30);
  await aaa.merge(ccc);
  ccc.edit(1, 31);
  bbb.edit(1, 20);
  expect(await bbb.merge(ccc)).toMatchObject({ conflicts: 1 });
  expect(await aaa.merge(bbb)).toMatchObject({ merged: 0, conflicts: 1 });
  expect(await aaa.xs()).toEqual([30]);

  await bbb.api.conflicts.resolve.mutate({ conflictId: (await bbb.conflicts())[0].id, keep: 'ours' });
  expect(await aaa.merge(bbb)).toMatchObject({ merged: 1 });
  expect(await aaa.merge(ccc)).toMatchObject({ merged: 0, conflicts: 0 });
  expect([await aaa.xs(), await aaa.conflicts()]).toEqual([[20], []]);
});

test('going back to an earlier version is a decision too, but an equal correction is no dispute', async () => {
  const [aaa, bbb] = ['aaa', 'bbb'].map((author) => colleague(author, 'set', people(1, 2)));
  aaa.edit(1, 10);
  await bbb.merge(aaa);
  for (const x of [11, 10]) aaa.edit(1, x);
  bbb.edit(1, 20);
  aaa.edit(2, 5);
  for (const x of [5, 6]) bbb.edit(2, x);
  expect(await aaa.merge(bbb)).toMatchObject({ merged: 1, conflicts: 1 });
  expect(await aaa.xs()).toEqual([10, 6]);
});
