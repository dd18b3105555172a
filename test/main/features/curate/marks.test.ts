import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { frameTitle } from '../../../../src/main/cli/output.ts';
import { recordFault } from '../../../../src/main/features/sources/sources.ts';
import { saveLabel } from '../../../support/editing.ts';
import { addFrames, faceJson, openLab, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

const ALL = { excluded: 'show' } as const;

function marking() {
  const lab = openLab();
  addFrames(lab.library, 'set', people(2, 3));
  return {
    ...lab,
    onFrames: (frameIds: number[], mark) =>
      lab.api.frames.mark.mutate({ filter: { ...ALL, frameIds }, mark }),
    onSubject: (id: number, mark) => lab.api.subjects.mark.mutate({ subjectIds: [id], mark }),
    ids: async (filter = {}) => (await lab.frames(filter)).map(({ id }) => id),
  };
}

test.each([
  [{ kind: 'excluded', on: true }, { on: false }, { excluded: 'only' }],
  [{ kind: 'tag', name: 'x', on: true }, { on: false }, { tags: ['x'] }],
  [{ kind: 'group', name: 'age', value: 'old' }, { value: null }, { groups: { age: ['old'] } }],
])(
  'a mark that frames have from their subject can be taken from some of them: %o',
  async (mark, off, marked) => {
    const { onFrames, onSubject, ids } = marking();
    await onSubject(1, mark);
    expect(await onFrames([1, 2, 4], { ...mark, ...off })).toEqual({
      changed: 2,
      notes: [
        '1 frame needed no change.',
        'The mark was taken from 1 subject (a), and stays on their 1 other frame.',
      ],
    });
    expect(await ids(marked)).toEqual([3]);
    expect((await onFrames([2, 3], mark)).changed).toBe(1);
    expect((await onSubject(1, { ...mark, ...off })).changed).toBe(1);
    expect(await ids(marked)).toEqual([]);
  },
);

test('including or merging a subject changes the exclusion of no other frames', async () => {
  const { api, onFrames, onSubject, ids } = marking();
  await onFrames([1], { kind: 'excluded', on: true });
  await onSubject(1, { kind: 'excluded', on: true });
  expect((await onSubject(1, { kind: 'excluded', on: false })).notes).toEqual([
    'Frames that were excluded one by one stay excluded: 1 frame.',
  ]);
  await onSubject(2, { kind: 'excluded', on: true });
  await api.subjects.merge.mutate({ subjectIds: [2], intoId: 1 });
  expect(await ids()).toEqual([2, 3]);
});

test('a saved filter is replaced only on request', async () => {
  const { api } = openLab();
  await api.filters.save.mutate({ name: 'mine', filter: { text: 'a' } });
  await expect(api.filters.save.mutate({ name: 'mine', filter: {} })).rejects.toThrow('--overwrite');
  expect(await api.filters.list.query()).toEqual([{ name: 'mine', filter: { text: 'a' } }]);
  await api.filters.save.mutate({ name: 'mine', filter: {}, overwrite: true });
  expect(await api.filters.list.query()).toEqual([{ name: 'mine', filter: {} }]);
});

test('frames whose folder goes away are missing, not broken, until it returns', async () => {
  const { api, library } = openLab();
  const root = scratch({ 'a/0.jpg': 'x', 'a/1.jpg': 'x' });
  const ids = addFrames(library, 'set', people(1, 2), root);
  const count = (filter) => api.frames.count.query({ filter });
  renameSync(root, `${root}-away`);
  expect(library.write(() => ids.map((id) => recordFault(library, id, 'It cannot be read.')))).toEqual([
    true,
    true,
  ]);
  expect([await count({ missing: true }), await count({ broken: true })]).toEqual([2, 0]);
  renameSync(`${root}-away`, root);
  expect(await count({ missing: true })).toBe(0);
  expect(library.write(() => recordFault(library, ids[0], 'It is damaged.'))).toBe(false);
  expect(await count({ broken: true })).toBe(1);
});

test('a history comes in pages, and listings count video frames from 1', async () => {
  const { api, library, frames } = openLab();
  const [frameId] = addFrames(library, 'set', [
    { name: 'a.mp4', media: { path: '/nowhere/a.mp4', frame: 0 } },
  ]);
  library.write(() =>
    [1, 2, 3, 4].map((x) => saveLabel(library, { frameId, faces: [faceJson(x)], kind: 'corrected' })),
  );
  expect(await api.labels.history.query({ frameId, offset: 1, limit: 2 })).toMatchObject({
    total: 4,
    versions: [{ faces: [faceJson(3)] }, { faces: [faceJson(2)] }],
  });
  expect(frameTitle((await frames())[0] as any)).toBe('set/a.mp4 #1');
});
