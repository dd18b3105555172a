import { randomUUID } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { saveEdit, undoOrRedo, undoTitles } from '../../../../src/main/features/annotate/edits.ts';
import { interpolate } from '../../../../src/main/features/annotate/interpolation.ts';
import { frameSummary } from '../../../../src/main/store/frames.ts';
import { addFrames, face, faceJson, openLab, openLibrary } from '../../../support/lab.ts';
import { labelHistory } from '../../../support/label-history.ts';
import * as fc from 'fast-check';
import { saveAsColleague, saveLabel } from '../../../support/editing.ts';

function edit(library, frameId: number, x: number, more = {}) {
  const basedOn = frameSummary(library, frameId).labelId;
  const request = { frameId, faces: [faceJson(x)], kind: 'corrected', title: `To ${x}`, joins: false };
  return saveEdit(library, { ...request, basedOn, token: randomUUID(), ...more });
}

function states(library, ids: number[]) {
  return ids
    .map((id) => frameSummary(library, id))
    .map(({ status, faces }) => [status, faces[0]?.landmarks.points[0]]);
}

test('any run of edits, undos and redos gives what a plain stack of states gives', async () => {
  const library = openLibrary();
  const step = fc.oneof(
    fc.constantFrom('undo', 'redo'),
    fc.tuple(fc.nat(1), fc.nat(3), fc.constantFrom('corrected', 'approved', 'predicted')),
  );
  let sets = 0;
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 14 }), (steps) => {
      library.run('DELETE FROM edits');
      const ids = addFrames(library, `set ${sets++}`, [{ name: 'a', faces: [face(0)] }, { name: 'b' }]);
      const stack = [states(library, ids)];
      let at = 0;
      for (const one of steps) {
        if (typeof one === 'string') {
          undoOrRedo(library, one);
          at = one === 'undo' ? Math.max(0, at - 1) : Math.min(stack.length - 1, at + 1);
        } else {
          const [frame, x, kind] = one;
          edit(library, ids[frame], x, { kind });
          stack.splice(at + 1, Infinity, stack[at++].with(frame, [kind, x]));
        }
        expect(states(library, ids)).toEqual(stack[at]);
      }
    }),
    { numRuns: 25 },
  );
});

test("undo is each author's own, survives a restart, and spares a later change", () => {
  const library = openLibrary();
  const ids = addFrames(library, 'set', [{ name: 'a' }, { name: 'b' }]);
  edit(library, ids[0], 1);
  edit(library, ids[0], 2, { joins: true });
  edit(library, ids[1], 3);
  vi.stubEnv('LINEAMENT_AUTHOR', 'colleague');
  const colleague = openLibrary(library.dir);
  vi.unstubAllEnvs();
  expect(undoOrRedo(colleague, 'undo')).toBeNull();
  edit(colleague, ids[1], 4);

  const again = openLibrary(library.dir);
  expect(undoOrRedo(again, 'undo')).toMatchObject({ title: 'To 3', restored: 0, kept: 1 });
  expect(undoOrRedo(again, 'undo')).toMatchObject({ title: 'To 1', restored: 1 });
  expect(undoTitles(again)).toEqual({ undo: null, redo: 'To 1' });
  expect(states(again, ids)).toEqual([
    ['unlabelled', undefined],
    ['corrected', 4],
  ]);
  saveLabel(colleague, { frameId: ids[0], faces: [faceJson(5)], kind: 'approved' });
  expect(undoOrRedo(again, 'redo')).toMatchObject({ restored: 0 });
  expect(states(again, ids)[0]).toEqual(['approved', 5]);
});

test('an edit sent twice counts once, and one of an old version goes into the history only', async () => {
  const { api, library } = openLab();
  const [frameId] = addFrames(library, 'set', [{ name: 'a', faces: [face(0)] }]);
  const twice = { basedOn: 1, token: randomUUID() };
  expect([1, 1].map((x) => edit(library, frameId, x, twice).labelId)).toEqual([2, 2]);
  expect(edit(library, frameId, 7, { basedOn: 1 }).labelId).toBeNull();
  expect(labelHistory(library, frameId).map(({ faces }) => faces)).toEqual(
    [7, 1, 0].map((x) => [faceJson(x)]),
  );
  expect(states(library, [frameId])).toEqual([['corrected', 1]]);
  const lost = { ...twice, frameId: 99, faces: [], kind: 'corrected', title: 'Gone', joins: false } as const;
  expect(await api.editing.save.mutate(lost)).toEqual({ frame: null, labelId: null });
});

test('any edit that is sent again gets its first answer and changes nothing, after a restart too', () => {
  const library = openLibrary();
  const [frameId] = addFrames(library, 'set', [{ name: 'a' }]);
  const tokens = [0, 1, 2, 3].map(() => randomUUID());
  const queue = [{}, { after: tokens[0], joins: true }, {}, { after: tokens[2] }];
  const send = (to) =>
    queue.map((more, i) => edit(to, frameId, i, { basedOn: null, token: tokens[i], ...more }).labelId);
  expect(send(library)).toEqual([1, 2, null, null]);
  undoOrRedo(library, 'undo');
  edit(library, frameId, 9);
  const history = labelHistory(library, frameId);

  expect(send(openLibrary(library.dir))).toEqual([1, 2, null, null]);
  expect(labelHistory(library, frameId)).toEqual(history);
});

test('pins stay with their points through undo, redo and approval, and pinning alone makes no version', async () => {
  const { api, library } = openLab();
  const frameIds = addFrames(library, 'set', [{ name: 'a', faces: [face(0)] }]);
  const pins = async () => (await api.editing.frames.query({ frameIds }))[0].pins;
  edit(library, 1, 1, { pins: [[0]] });
  edit(library, 1, 2, { pins: [[0, 1]] });
  undoOrRedo(library, 'undo');
  expect(await pins()).toEqual([[0]]);
  undoOrRedo(library, 'redo');
  await api.labels.approve.mutate({ filter: {} });
  expect(await pins()).toEqual([[0, 1]]);

  const history = labelHistory(library, 1);
  edit(library, 1, 2, { pins: [[1]], pinsOnly: true });
  expect(await pins()).toEqual([[1]]);
  expect(labelHistory(library, 1)).toEqual(history);
});

test('a face with no points is not labelled, and cannot be approved', async () => {
  const { api, library, frames } = openLab();
  addFrames(library, 'set', [{ name: 'a' }]);
  const faces = [{ landmarks: { scheme: 'points2', points: [null, null, null, null] } }];
  edit(library, 1, 0, { faces });
  expect(await frames({ labelled: true })).toEqual([]);
  expect(() => edit(library, 1, 0, { faces, kind: 'approved' })).toThrow('no points cannot be approved');
  expect(await api.labels.approve.mutate({ filter: {} })).toBe(0);
});

test("interpolation stays in its clip, spares people's labels unless asked, and is one step", async () => {
  const noCuts: any = { run: async () => null };
  const library = openLibrary();
  const frames = [0, 1, 2, 3, 4, 5, 6].map((i) => ({
    name: `${i}.jpg`,
    sequence: i < 6 ? 'one' : 'two',
    faces: i === 2 ? [face(100)] : [],
  }));
  const ids = addFrames(library, 'set', frames);
  for (const i of [0, 4, 6]) edit(library, ids[i], 10 * i);
  const xs = () => states(library, ids).map(([, x]) => x && Math.round(x));
  await expect(interpolate(library, noCuts, ids[5], false)).rejects.toThrow('Nothing to fill');
  expect(await interpolate(library, noCuts, ids[2], false)).toBe(2);
  expect(xs()).toEqual([0, 50, 100, 70, 40, undefined, 60]);
  expect(states(library, ids)[1][0]).toBe('predicted');
  expect(await interpolate(library, noCuts, ids[1], true)).toBe(3);
  expect(xs()).toEqual([0, 10, 20, 30, 40, undefined, 60]);
  saveAsColleague(library, { frameId: ids[3], faces: [faceJson(33)], kind: 'corrected' });
  expect(undoOrRedo(library, 'undo')).toMatchObject({ restored: 2, kept: 1 });
  expect(xs()).toEqual([0, 50, 100, 33, 40, undefined, 60]);
});

test('the frames to annotate come in the order that the library shows', async () => {
  const { api, library } = openLab();
  const ids = addFrames(
    library,
    'set',
    [3, 1, 2].map((yaw, i) => ({ name: `${i}`, metadata: { yaw } })),
  );
  const sort = { by: 'metadata', key: 'yaw' } as const;
  expect(await api.editing.frameIds.query({ filter: {}, sort })).toEqual([ids[1], ids[2], ids[0]]);
  expect(await api.editing.frameIds.query({ filter: { text: 'none' }, sort })).toEqual([]);
});

test('undo flags a label of an earlier picture again, and the window hears of it', async () => {
  const { api, library } = openLab();
  const frameIds = addFrames(library, 'set', [{ name: 'a', faces: [face(0)] }, { name: 'b' }]);
  library.write(() => library.run('UPDATE frames SET changed = 1 WHERE label_id'));
  edit(library, frameIds[0], 1);
  const known = await api.editing.frames.query({ frameIds: [...frameIds, 99] });
  expect(known.map(({ changed }) => changed)).toEqual([false, false]);
  await api.editing.undo.mutate();
  expect(await api.editing.frames.query({ frameIds, known })).toMatchObject([
    { status: 'imported', changed: true },
  ]);
});

test('an undo back to an imported or absent label reaches a colleague, and merging theirs does not reverse it', async () => {
  const [mine, theirs] = [openLab(), openLab()];
  const frames = [
    { name: 'a.jpg', faces: [face(1)] },
    { name: 'b.jpg' },
    { name: 'c.jpg', faces: [face(3)] },
  ];
  for (const { library } of [mine, theirs]) addFrames(library, 'set', frames);
  const merge = (into, from) => into.resultOf(into.api.library.merge.mutate({ path: from.dir }));
  const ids = [1, 2, 3];
  const before = states(mine.library, ids);
  for (const id of ids) edit(mine.library, id, 10 * id);
  await merge(theirs, mine);
  edit(theirs.library, 3, 33);
  for (const _ of ids) undoOrRedo(mine.library, 'undo');

  const expected = before.with(2, ['corrected', 33]);
  await merge(mine, theirs);
  expect(states(mine.library, ids)).toEqual(expected);
  expect(await merge(theirs, mine)).toMatchObject({ merged: 2, conflicts: 0 });
  expect(states(theirs.library, ids)).toEqual(expected);

  for (const _ of ids) undoOrRedo(mine.library, 'redo');
  await merge(mine, theirs);
  await merge(theirs, mine);
  for (const { library } of [mine, theirs])
    expect(states(library, ids).map(([, x]) => x)).toEqual([10, 20, 33]);
});
