import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { revertLabel } from '../../../src/main/features/annotate/edits.ts';
import { jobFrames } from '../../../src/main/store/frames.ts';
import { faceFromJson, facesAsJson, packFaces } from '../../../src/main/store/stored-faces.ts';
import { sendLabel } from '../../support/editing.ts';
import { addFrames, addRun, face, faceJson, openLab } from '../../support/lab.ts';

test('faces are stored exactly, with hidden and missing points', async () => {
  const coordinate = fc.double({ min: -1e6, max: 1e6, noNaN: true }).map((value) => value + 0);
  const point = fc.oneof(fc.tuple(coordinate, coordinate), fc.constant([null, null]));
  const faces = fc.array(point, { minLength: 2, maxLength: 80 }).map((points) => ({
    landmarks: { scheme: `points${points.length}`, points: points.flat(), hidden: [1] },
    box: { x: -0.5, y: 1 / 3, width: 2, height: 3 },
  }));
  await fc.assert(
    fc.property(fc.array(faces, { maxLength: 3 }), (given) => {
      expect(facesAsJson(packFaces(given.map(faceFromJson)))).toEqual(given);
    }),
  );
});

test('the stored form of a face never changes', () => {
  const stored =
    '9182a6736368656d65a7706f696e747332a6706f696e7473c420' +
    '000000000000f03f'.repeat(2) +
    '0000000000002640'.repeat(2);
  expect(packFaces([face(1)]).toString('hex')).toBe(stored);
});

test('the history says who did what and when, and reverting loses nothing', async () => {
  vi.stubEnv('LINEAMENT_AUTHOR', 'annotator');
  const { api, library } = openLab();
  vi.unstubAllEnvs();
  const [frameId] = addFrames(library, 'set', [{ name: 'a.jpg', faces: [face(0)] }]);
  const start = Date.now();
  const corrected = await sendLabel(api, { frameId, faces: [faceJson(1)], basedOn: 1 });

  expect(await api.labels.approve.mutate({ filter: {} })).toBe(1);
  await sendLabel(api, { frameId, faces: [] });
  revertLabel(library, corrected.id);

  const frame = await api.frames.get.query({ frameId });
  expect(frame).toMatchObject({ status: 'corrected', faces: [faceJson(1)], labelId: 5 });
  expect(frame.history.map(({ kind, action, previousId }) => [kind, action, previousId])).toEqual([
    ['corrected', 'revert', 4],
    ['corrected', 'edit', 3],
    ['approved', 'approve', 2],
    ['corrected', 'edit', 1],
    ['imported', 'import', null],
  ]);
  expect(frame.history[0].author).toBe('annotator');
  expect(frame.history[0].createdAt).toBeGreaterThanOrEqual(start);
});

test.each([
  [{ landmarks: { scheme: 'face68', points: [1, 2] } }, 'Wrong point count'],
  [{ landmarks: { scheme: 'points1', points: [1, null] } }, 'neither x nor y'],
  [{ landmarks: { scheme: 'points1', points: [1, 2], hidden: [1] } }, 'hidden point'],
  [{ landmarks: { scheme: 'mine', points: [] } }, 'Unknown scheme'],
  [{}, 'landmarks or a box'],
])('a malformed face is refused: %j', async (given, message) => {
  const { api, library } = openLab();
  const [frameId] = addFrames(library, 'set', [{ name: 'a.jpg', faces: [face(0)] }]);
  await expect(sendLabel(api, { frameId, faces: [given] })).rejects.toThrow(message);
  expect((await api.frames.get.query({ frameId })).history).toHaveLength(1);
});

test('a run overwrites no label, and its accepted faces are neither learnt from nor scored', async () => {
  const { api, library, frames } = openLab();
  const ids = addFrames(library, 'set', [
    { name: 'a.jpg', faces: [face(0)] },
    { name: 'b.jpg' },
    { name: 'c.jpg' },
  ]);
  await sendLabel(api, { frameId: ids[2], faces: [] });
  const runId = addRun(library, ids, () => [face(1)]);
  expect(await api.runs.accept.mutate({ runId })).toBe(1);
  expect(await frames()).toMatchObject([
    { status: 'imported', faces: [faceJson(0)] },
    { status: 'predicted', faces: [faceJson(1)] },
    { status: 'corrected', faces: [] },
  ]);
  expect([...jobFrames(library, ids).input].flat().map(({ faces }) => faces.length)).toEqual([1, 0, 0]);
  expect((await api.compare.runs.query({ runIds: [runId] })).frameIds).toEqual([ids[0]]);
});
