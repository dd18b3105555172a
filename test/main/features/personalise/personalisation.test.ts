import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import sharp from 'sharp';
import { beforeEach, expect, test, vi } from 'vitest';
import { correctionsAmong } from '../../../../src/main/features/personalise/corrections.ts';
import { scopeOf } from '../../../../src/main/features/personalise/scope.ts';
import { frameById } from '../../../../src/main/store/frames.ts';
import { addCurrent } from '../../../../src/main/store/labels.ts';
import { putMark } from '../../../../src/main/store/marks.ts';
import { packFaces } from '../../../../src/main/store/stored-faces.ts';
import { clipFrames, editOf, MODEL, nudged, runJobsInProcess, settled } from '../../../support/annotating.ts';
import { addFrames, cli, face, openLab, openLibrary } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

const pictures = await clipFrames(6);
/** How far to the right of the model's own idea the corrections put the tip of the nose. */
const SHIFT = 4;
const NOSE = 30;
const noseOf = ({ faces }) => faces[0].landmarks.points[2 * NOSE];

beforeEach(() => runJobsInProcess());

/** Frames 1 to 5 are one subject's, whom Annotate has opened, and frame 6 is another's. */
async function openSubject(files = pictures) {
  const lab = openLab();
  const { api, resultOf } = lab;
  const named = files.map((bytes, i) => [`${i < 5 ? 'a' : 'b'}/${i + 1}.png`, bytes]);
  await resultOf(api.datasets.import.mutate({ path: scratch(Object.fromEntries(named)), name: 'stills' }));
  await api.personalisation.open.mutate({ frameId: 1, model: MODEL });
  const frame = async (id) => (await lab.frames({ frameIds: [id], excluded: 'show' }))[0];
  const save = async (id, faces, kind?) => api.editing.save.mutate(editOf(await frame(id), faces, kind));
  const suggested = (frameId, start: any = { kind: 'detect' }, model = MODEL) =>
    api.editing.suggest.query({ frameId, model, scheme: MODEL, start });
  const correct = async (id) => save(id, nudged(await suggested(id), NOSE, SHIFT));
  const refitted = async () => (await lab.frames()).filter(({ refitId }) => refitId).map(({ id }) => id);
  return { ...lab, frame, save, suggested, correct, refitted };
}

test('a correction refits the subject’s open frames outside the history, and Undo takes that back at once', async () => {
  const { api, library, frames, suggested, correct, refitted } = await openSubject();
  const box = { x: 55, y: 45, width: 80, height: 85 };
  const generic = await suggested(2);
  const imported = { kind: 'imported', action: 'import' } as const;
  library.write(() => {
    addCurrent(library, 3, { ...imported, faces: packFaces([face(0)]) });
    addCurrent(library, 4, { ...imported, faces: packFaces([{ box }]) });
  });
  const before = await frames();

  await correct(1);
  const versions = library.value('SELECT count(*) FROM labels');
  expect(await settled(api)).toMatchObject({
    corrections: [{ id: 1, refusal: null }],
    refitted: 3,
    fault: null,
  });
  const after = await frames();
  expect(await refitted()).toEqual([2, 4, 5]);
  expect(after[3]).toMatchObject({ status: 'predicted', faces: [{ box, landmarks: { scheme: MODEL } }] });
  expect(noseOf(after[1])).toBeGreaterThan(noseOf({ faces: generic }) + 0.1 * SHIFT);
  expect(after[1].faces).toEqual(await suggested(2));
  expect(library.value('SELECT count(*) FROM labels')).toBe(versions);
  const known = [{ id: 2, labelId: null, refitId: null, changed: false }];
  expect(await api.editing.frames.query({ frameIds: [2], known })).toHaveLength(1);

  await api.editing.undo.mutate();
  expect(await frames()).toEqual(before);
});

test('a partly corrected frame teaches nothing, and neither a refit nor an interpolation replaces it', async () => {
  const { api, frame, save, suggested, correct, refitted } = await openSubject();
  const edit = editOf(await frame(3), nudged(await suggested(3), NOSE, SHIFT), 'predicted');
  const { frame: partly } = await api.editing.save.mutate({ ...edit, partlyCorrected: true });
  expect(partly).toMatchObject({ status: 'predicted', partlyCorrected: true });
  await save(3, []);
  expect((await save(3, partly.faces, 'predicted')).frame.partlyCorrected).toBe(true);
  await correct(1);
  await correct(5);
  expect((await settled(api)).corrections.map(({ id }) => id)).toEqual([1, 5]);
  expect(await refitted()).toEqual([2, 4]);
  expect(await api.editing.interpolate.mutate({ frameId: 2 })).toBe(1);
  expect((await frame(3)).faces).toEqual(partly.faces);
});

test('a refit is in no edit’s way, is what gets approved, and leaves a chosen prediction alone', async () => {
  const { api, frame, save, correct } = await openSubject();
  const seenBeforeRefit = await frame(2);
  await correct(1);
  await settled(api);

  // A partly labelled face: the eyes and the nose.
  const { landmarks } = (await frame(2)).faces[0];
  const points = landmarks!.points.map((value, i) => (i >= 2 * 27 && i < 2 * 48 ? value : null));
  const saved = await api.editing.save.mutate(
    editOf(seenBeforeRefit, [{ landmarks: { ...landmarks, points } }]),
  );
  expect(saved).toMatchObject({ labelId: expect.any(Number), frame: { status: 'corrected', refitId: null } });

  await settled(api);
  const { faces } = await frame(4);
  await api.labels.approve.mutate({ filter: { frameIds: [4] } });
  expect(await frame(4)).toMatchObject({ status: 'approved', faces, refitId: null });

  await save(5, [faces[0], faces[0]]);
  await save(3, faces, 'predicted');
  const { corrections } = await settled(api);
  expect(corrections.map(({ refusal }) => refusal)).toEqual([
    null,
    null,
    null,
    expect.stringContaining('several faces'),
  ]);
  expect(await frame(3)).toMatchObject({ faces, refitId: null });
});

test('refits follow another process, and an export with no studio holds what the studio would show', async () => {
  const { api, dir, library, frames, correct, refitted, close } = await openSubject();
  await correct(1);
  await settled(api);
  const fromFirst = (await frames()).slice(2, 5).map(noseOf);
  await correct(2);
  await settled(api);
  expect((await frames()).slice(2, 5).map(noseOf)).not.toEqual(fromFirst);

  const exclude = (owner, id, on) =>
    library.write(() => putMark(library, owner, id, { kind: 'excluded', on }));
  exclude('subject', 1, true);
  expect(library.value('SELECT count(*) FROM refits')).toBe(0);
  await settled(api);
  exclude('subject', 1, false);
  await vi.waitFor(async () => expect(await refitted()).toEqual([3, 4, 5]), 20_000);

  await close();
  exclude('frame', 2, true);
  expect(library.value('SELECT count(*) FROM refits')).toBe(0);
  const out = join(scratch(), 'labels.csv');
  expect(await cli('export', 'stills', '--format', 'csv', '--out', out, '--library', dir)).toMatchObject({
    code: 0,
  });
  const rows = Papa.parse<any>(readFileSync(out, 'utf8'), { header: true, dynamicTyping: true }).data;
  expect(rows.slice(1, 4).map((row) => row[`x_${NOSE}`])).toEqual(fromFirst.map((x) => expect.closeTo(x, 2)));
});

test('an unfinished label teaches nothing until it is finished or approved', async () => {
  const { api, save, suggested, refitted } = await openSubject();
  const refusalOf = async (faces, kind?) => {
    await save(1, faces, kind);
    return (await settled(api)).corrections[0].refusal;
  };
  const mean = (x) => suggested(1, { kind: 'mean', box: { x, y: 55, width: 70, height: 70 } });
  for (const x of [0, 60])
    expect(await refusalOf(nudged(await mean(x), NOSE, 9), 'approved')).toContain('mean shape');
  const [{ landmarks }] = await suggested(1);
  const aside = [{ landmarks: { ...landmarks, points: landmarks!.points.map((value) => value! - 25) } }];
  expect(await refusalOf(aside)).toContain('do not seem to lie on a face');
  expect(await refitted()).toEqual([]);
  expect(await refusalOf(aside, 'approved')).toBeNull();
});

test('the kept model fits as the preview did, and goes on from there', async () => {
  const { api, library, frames, correct, suggested, refitted } = await openSubject();
  const shown = async () => (await frames()).map(({ faces }) => faces);
  await expect(api.personalisation.keep.mutate({ frameId: 1, model: MODEL })).rejects.toThrow(
    'nothing to keep',
  );
  await correct(1);
  await correct(2);
  await settled(api);
  const preview = await shown();

  const { ref: model } = await api.personalisation.keep.mutate({ frameId: 1, model: MODEL });
  expect(await api.models.frames.query({ model })).toMatchObject({ used: 2, refused: 0 });
  expect(await settled(api, 1, model)).toMatchObject({ refitted: 3, keepable: false });
  expect(await shown()).toEqual(preview);
  await api.personalisation.setLearning.mutate({ on: false });
  expect(await suggested(3, undefined, model)).toEqual(preview[2]);

  await api.personalisation.setLearning.mutate({ on: true });
  await correct(3);
  expect(await settled(api, 1, model)).toMatchObject({ refitted: 2, keepable: true });
  await api.models.rollBack.mutate({ model });
  expect(await refitted()).toEqual([]);

  await api.personalisation.open.mutate({ frameId: 1, model: MODEL });
  expect(await settled(api)).toMatchObject({ refitted: 2 });
  await api.subjects.remove.mutate({ subjectId: 1 });
  for (const table of ['refits', 'refit_corrections', 'kept_corrections', 'received_edits'])
    expect([table, library.value(`SELECT count(*) FROM ${table}`)]).toEqual([table, 0]);
});

test('separate photos are not interpolated, and a refit with nothing to move says so', async () => {
  const other = await sharp(pictures[2]).flip().toBuffer();
  const { api, save, suggested } = await openSubject(pictures.with(2, other));
  const faces = await suggested(1);
  for (const id of [1, 5]) await save(id, faces);
  await expect(api.editing.interpolate.mutate({ frameId: 2 })).rejects.toThrow('a/2.png and a/3.png differ');

  const points = faces[0].landmarks!.points.map((value, i) => (i < 12 ? value : null));
  await expect(suggested(1, { kind: 'refit', points, pins: [0, 1, 2, 3, 4, 5] })).rejects.toThrow(
    'nothing to refit',
  );
});

test('the refits of a released library stay, and go with the correction that they rest on', async () => {
  const dir = scratch();
  cpSync('test/fixtures/released/0.1.0/library', dir, { recursive: true });
  const { library, frames } = openLab(dir);
  const refitted = async () => (await frames({ statuses: ['predicted'] })).filter(({ refitId }) => refitId);
  await vi.waitUntil(() => !library.value('SELECT count(pending) FROM subject_scopes'), 20_000);
  expect(await refitted()).toHaveLength(2);
  library.write(() => putMark(library, 'frame', 13, { kind: 'excluded', on: true }));
  expect(await refitted()).toEqual([]);
});

test('a subject or a sequence is one person, and a dataset is not', () => {
  const library = openLibrary();
  const ids = addFrames(library, 'mixed', [
    { name: '1.jpg', subject: 'a', sequence: 'smile' },
    { name: '2.jpg', sequence: 'talk' },
    { name: '3.jpg' },
  ]);
  expect(ids.map((id) => scopeOf(frameById(library, id)))).toMatchObject([
    { subjectId: 1, sequence: null },
    { subjectId: null, sequence: 'talk' },
    undefined,
  ]);
});

test('of many corrections the newest are kept, and a new one changes few others', () => {
  const library = openLibrary();
  const many = Array.from({ length: 200 }, (_, i) => ({ name: `${i}.jpg`, subject: 'a', faces: [face(0)] }));
  const newestFirst = addFrames(library, 'long', many).toReversed();
  const [earlier, later] = [1, 0].map((from) =>
    correctionsAmong(library, newestFirst.slice(from)).map(({ frameId }) => frameId),
  );
  expect(later).toHaveLength(16);
  expect(later.slice(8)).toEqual(newestFirst.slice(0, 8).toReversed());
  expect(later[0]).toBeLessThan(50);
  expect(later.filter((id) => !earlier.includes(id))).toEqual([200]);
});
