import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lessonsAmong, pupilOf } from '../../../src/main/library/teaching/lessons.ts';
import { frameById } from '../../../src/main/library/frames.ts';
import { addCurrent } from '../../../src/main/library/labels.ts';
import { packFaces } from '../../../src/main/library/stored-faces.ts';
import { addFrames, face, openLab, openLibrary } from '../../support/lab.ts';
import { franck } from '../../support/pictures.ts';
import { scratch } from '../../support/scratch.ts';

const media = dirname(franck);
const stills = readdirSync(media)
  .filter((name) => name.startsWith('franck_'))
  .map((name) => readFileSync(join(media, name)));
const model = 'face68';
/** How far to the right of the model's own idea the corrections put the tip of the nose. */
const SHIFT = 8;
const NOSE_X = 2 * 30;

/** Frames 1 to 5 are one subject's and frame 6 another's. Frames 2, 3 and 6 have a prediction. */
async function openClass() {
  const lab = openLab();
  const { api, resultOf } = lab;
  const files = stills.slice(0, 6).map((bytes, i) => [`${i < 5 ? 'a' : 'b'}/${i + 1}.jpg`, bytes]);
  await resultOf(api.datasets.import.mutate({ path: scratch(Object.fromEntries(files)), name: 'stills' }));
  const { run } = await resultOf(api.runs.track.mutate({ filter: { frameIds: [1, 2, 3, 6] }, model }));
  await api.runs.accept.mutate({ runId: run.id });
  const frame = async (id) => (await lab.frames({ frameIds: [id] }))[0];
  const save = (seen, faces, kind = 'corrected') =>
    api.editing.save.mutate({
      frameId: seen.id,
      basedOn: seen.labelId,
      faces,
      kind,
      title: 'Move',
      joins: false,
      token: randomUUID(),
    } as any);
  const correct = async (id) => {
    const seen = await frame(id);
    const { landmarks } = seen.faces[0];
    const points = landmarks!.points.with(NOSE_X, landmarks!.points[NOSE_X]! + SHIFT);
    return save(seen, [{ landmarks: { ...landmarks, points } }]);
  };
  const settled = (teach = true) =>
    vi.waitUntil(
      async () => {
        const teaching = await api.editing.teach.mutate({
          frameId: 1,
          model,
          teach,
          visible: [1, 2, 3, 4, 5, 6],
        });
        return teaching!.waiting === 0 && teaching!;
      },
      { timeout: 100_000, interval: 20 },
    );
  return { ...lab, frame, save, correct, settled };
}

const noseOf = ({ faces }) => faces[0].landmarks.points[NOSE_X];

test('a correction refits the subject’s other frames outside the history, and Undo takes all of it back', async () => {
  const { api, library, frames, frame, correct, settled } = await openClass();
  await api.labels.approve.mutate({ filter: { frameIds: [3] } });
  library.write(() => library.run(`UPDATE frames SET status = 'imported' WHERE id = 3`));
  const before = await frames();
  const suggested = async (teach) =>
    noseOf({
      faces: await api.editing.suggest.query({
        frameId: 2,
        model,
        teach,
        scheme: model,
        start: { kind: 'detect' },
      }),
    });

  await correct(1);
  const versions = library.value('SELECT count(*) FROM labels');
  expect(await settled()).toMatchObject({ lessons: [{ id: 1, refusal: null }], refitted: 3, fault: null });
  const after = await frames();
  expect(after.map(({ status, refitId }) => [status, refitId !== null])).toEqual([
    ['corrected', false],
    ['predicted', true],
    ['imported', false],
    ['predicted', true],
    ['predicted', true],
    ['predicted', false],
  ]);
  expect(noseOf(after[1])).toBeGreaterThan(noseOf(before[1]) + 0.1 * SHIFT);
  expect(await suggested(true)).toBeGreaterThan((await suggested(false)) + 0.1 * SHIFT);
  expect(library.value('SELECT count(*) FROM labels')).toBe(versions);
  const known = [{ id: 2, labelId: before[1].labelId, refitId: null, changed: false }];
  expect(await api.editing.frames.query({ frameIds: [2], known })).toHaveLength(1);

  await api.editing.undo.mutate();
  expect(await settled()).toMatchObject({ lessons: [], refitted: 0 });
  expect((await frames()).slice(1)).toEqual(before.slice(1));
  expect((await frame(1)).faces).toEqual(before[0].faces);

  await api.editing.redo.mutate();
  await settled();
  expect((await frame(2)).faces).toEqual(after[1].faces);
  await settled(false);
  expect((await frames()).slice(1)).toEqual(before.slice(1));
});

test('a frame that came with only a box is refitted in it, as a prediction, and gets its box back', async () => {
  const { api, library, frame, correct, settled } = await openClass();
  const box = { x: 220, y: 150, width: 260, height: 300 };
  const imported = { kind: 'imported', action: 'import' } as const;
  library.write(() => {
    addCurrent(library, 4, { ...imported, faces: packFaces([{ box }]) });
    addCurrent(library, 5, { ...imported, faces: packFaces([face(0)]) });
  });
  const before = [await frame(4), await frame(5)];

  await correct(1);
  await settled();
  expect(await frame(4)).toMatchObject({
    status: 'predicted',
    faces: [{ box, landmarks: { scheme: model } }],
  });
  expect(await frame(5)).toEqual(before[1]);

  await api.editing.undo.mutate();
  await settled();
  expect([await frame(4), await frame(5)]).toEqual(before);
});

test('a refit is in no edit’s way, is what gets approved, and leaves a chosen prediction alone', async () => {
  const { api, frame, save, correct, settled } = await openClass();
  const seenBeforeRefit = await frame(2);
  await correct(1);
  await settled();

  // A partly labelled face: the eyes and the nose.
  const { landmarks } = seenBeforeRefit.faces[0];
  const points = landmarks!.points.map((value, i) => (i >= 2 * 27 && i < 2 * 48 ? value : null));
  const saved = await save(seenBeforeRefit, [{ landmarks: { ...landmarks, points } }]);
  expect(saved).toMatchObject({ labelId: expect.any(Number), frame: { status: 'corrected', refitId: null } });

  const refitted = await frame(4);
  await api.labels.approve.mutate({ filter: { frameIds: [4] } });
  expect(await frame(4)).toMatchObject({ status: 'approved', faces: refitted.faces, refitId: null });

  const twins = [refitted.faces[0], refitted.faces[0]];
  await save(await frame(5), twins);
  await save(await frame(3), refitted.faces, 'predicted');
  const { lessons } = await settled();
  expect(lessons.map(({ refusal }) => refusal)).toEqual([
    null,
    null,
    null,
    expect.stringContaining('several faces'),
  ]);
  expect(await frame(3)).toMatchObject({ faces: refitted.faces, refitId: null });
});

test('a subject or a sequence is one person, and a dataset is not', () => {
  const library = openLibrary();
  const ids = addFrames(library, 'mixed', [
    { name: '1.jpg', subject: 'a', sequence: 'smile' },
    { name: '2.jpg', sequence: 'talk' },
    { name: '3.jpg' },
  ]);
  expect(ids.map((id) => pupilOf(frameById(library, id))?.name)).toEqual(['a', 'talk', undefined]);
});

test('of many lessons the newest are kept, and a new one changes few others', () => {
  const library = openLibrary();
  const many = Array.from({ length: 200 }, (_, i) => ({ name: `${i}.jpg`, subject: 'a', faces: [face(0)] }));
  const newestFirst = addFrames(library, 'long', many).toReversed();
  const [earlier, later] = [1, 0].map((from) =>
    lessonsAmong(library, newestFirst.slice(from)).map(({ frameId }) => frameId),
  );
  expect(later).toHaveLength(16);
  expect(later.slice(8)).toEqual(newestFirst.slice(0, 8).toReversed());
  expect(later[0]).toBeLessThan(50);
  expect(later.filter((id) => !earlier.includes(id))).toEqual([200]);
});
