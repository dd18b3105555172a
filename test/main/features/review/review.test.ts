import { expect, test } from 'vitest';
import { dismissedFaces } from '../../../../src/main/features/review/suspects.ts';
import { sendLabel } from '../../../support/editing.ts';
import { faultyLabels } from '../../../support/faulty-labels.ts';
import { openLab } from '../../../support/lab.ts';
import { labelledStills } from '../../../support/labelled-stills.ts';
import { scratch } from '../../../support/scratch.ts';

const files = await faultyLabels();
const stills = await labelledStills();

async function importedLab() {
  const lab = openLab();
  await lab.resultOf(lab.api.datasets.import.mutate({ path: scratch(files), name: 'lab' }));
  return lab;
}

test('suspects are stepped through, dismissed for good, and settled by a repair until it is undone', async () => {
  const { api, resultOf } = await importedLab();
  const audit = (filter = {}) => resultOf(api.review.audit.mutate({ filter }));
  const open = async () => (await api.review.suspects.query({})).map(({ frameId }) => frameId);
  const beside = async (frameId: number, by: -1 | 1) =>
    (await api.review.beside.query({ frameId, by })).frameId;
  expect(await audit()).toMatchObject({ faces: 11, suspects: 3 });
  const [first, second, third] = await api.review.suspects.query({});
  expect(await beside(first.frameId, 1)).toBe(second.frameId);
  expect(await beside(third.frameId, 1)).toBe(first.frameId);
  expect(await beside(third.frameId, -1)).toBe(second.frameId);

  await api.review.dismiss.mutate({ suspectId: first.id });
  const { frame } = second;
  const faces = [{ landmarks: { scheme: 'face68', points: [...stills[frame.name.at(-5)].label] } }];
  await api.editing.save.mutate({
    frameId: frame.id,
    faces,
    kind: 'corrected',
    title: 'Move',
    joins: false,
    basedOn: frame.labelId,
    token: crypto.randomUUID(),
  });
  expect(await api.review.counts.query()).toEqual({ open: 1, dismissed: 1, settled: 1 });
  expect(await beside(second.frameId, 1)).toBe(third.frameId);
  await api.editing.undo.mutate();
  expect(await open()).toEqual([second.frameId, third.frameId]);

  // Two frames alone are scored against their whole dataset's annotation bias, and the other suspects stay.
  expect(await audit({ frameIds: [first.frameId, third.frameId] })).toMatchObject({
    faces: 1,
    suspects: 1,
    dismissed: 1,
  });
  expect(await open()).toEqual([second.frameId, third.frameId]);
  await api.labels.approve.mutate({ filter: { frameIds: [third.frameId] } });
  expect(await open()).toEqual([second.frameId, third.frameId]);
});

test('a suspect stays until its fault is gone, whatever else is done to the frame', async () => {
  const { api, library, resultOf, frames } = await importedLab();
  await resultOf(api.review.audit.mutate({ filter: {} }));
  const all = await frames();
  const face = (points) => ({ landmarks: { scheme: 'face68', points: [...points] } });
  const after = async (i: number, ...shapes) => {
    await sendLabel(api, { frameId: all[i].id, faces: shapes.map(face) });
    const [suspect] = await api.review.ofFrame.query({ frameId: all[i].id });
    return suspect.state === 'open' ? suspect.face : suspect.state;
  };
  const shifted = (points, by: number) => points.map((value, i) => (i % 2 ? value : value + by));
  for (const i of [0, 1, 2]) {
    const { points } = all[i].faces[0].landmarks;
    expect(await after(i, shifted(points, 1))).toBe(0);
    expect(await after(i, shifted(stills[i].label, 1))).toBe('settled');
    expect(await after(i)).toBe('settled');
  }

  const stray = all[1].faces[0].landmarks.points;
  expect(await after(1, stray.with(60, stray[60] + 25))).toBe(0);
  expect(await after(1, stray.with(60, null).with(61, null))).toBe('settled');
  expect(await after(1, stray.with(0, stray[0] + 30))).toBe(0);

  const [{ id }] = await api.review.ofFrame.query({ frameId: all[1].id });
  await api.review.dismiss.mutate({ suspectId: id });
  expect(dismissedFaces(library).has(all[1].id)).toBe(true);
  expect(await after(1, stray)).toBe('dismissed');
  expect(dismissedFaces(library).size).toBe(0);
});

test('a run keeps the confidence of its points, and any face can be judged', async () => {
  const { api, resultOf, frames } = await importedLab();
  const [, , beside, sound] = await frames();
  await resultOf(api.runs.track.mutate({ filter: { frameIds: [sound.id] }, model: 'face68' }));
  const [face] = (await api.frames.get.query({ frameId: sound.id })).predictions[0].faces;
  const judge = (frameId: number, { landmarks }) =>
    api.review.fitQuality.query({ frameId, model: 'face49', face: { landmarks } });
  expect(face.pointConfidence).toHaveLength(68);
  expect(face.pointConfidence[30]).toBeGreaterThan(0.8);

  const { confidence, pointConfidence } = await judge(sound.id, face);
  expect(confidence).toBeGreaterThan(0.8);
  expect([pointConfidence[8], pointConfidence[30]]).toEqual([null, expect.any(Number)]);
  expect((await judge(beside.id, beside.faces[0])).confidence).toBeLessThan(0.5);
});
