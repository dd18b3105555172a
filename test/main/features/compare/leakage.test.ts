import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addManualVersion } from '../../../../src/main/store/labels.ts';
import { experimentsById } from '../../../../src/main/store/migrations/3a-seen-data.ts';
import { packFaces } from '../../../../src/main/store/stored-faces.ts';
import { addFrames, addRun, face, openLab, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';
import { listModel } from '../../../support/stored-models.ts';

/** The NME of `face(x)` against `face(0)`. */
const near = (x: number) => expect.closeTo((x * Math.SQRT2) / 10, 9);

test("a teacher's subjects are left out unless asked for, and every export says so", async () => {
  const { api, library } = openLab();
  const ids = addFrames(library, 'set', people(3, 2));
  const teacher = await listModel(library, 'teacher', [1]);
  const pupil = await listModel(library, 'pupil', [], { subjectId: 1 });
  library.write(() => library.run('UPDATE models SET teacher_id = ? WHERE id = ?', teacher.id, pupil.id));
  const runIds = [
    addRun(library, ids, () => [face(1)]),
    addRun(library, ids, (id) => [face(id < 3 ? 0.1 : 1)], { modelId: pupil.id }),
  ];
  const fair = await api.compare.runs.query({ runIds });
  expect(fair).toMatchObject({ frameIds: [3, 4, 5, 6], leftOut: { seen: 2 } });
  expect(fair.runs.map(({ scores }) => scores.nme)).toEqual([near(1), near(1)]);
  expect(fair.warnings[0]).toContain('taught by a model that was trained on 1 subject (a)');

  const optimistic = await api.compare.runs.query({ runIds, includeSeen: true });
  expect(optimistic.runs[1].scores.nme).toEqual(near(0.7));
  expect(optimistic.warnings[1]).toContain('optimistic: they include 2 frames');
  await expect(api.compare.runs.query({ runIds, filter: { subjectIds: [1] } })).rejects.toThrow(
    /No frame is left to score\. Frames chosen: Subject: a\..*--include-seen/,
  );

  const best = async (filter) => {
    const sort = { by: 'error', runId: runIds[1] } as const;
    return (await api.frames.page.query({ filter, sort, runId: runIds[1] })).frames[0].run.error;
  };
  expect([await best({}), await best({ includeSeen: true })]).toEqual([near(1), near(0.1)]);

  const out = join(scratch(), 'report');
  await api.compare.export.mutate({ runIds, filter: { subjectIds: [1, 2] }, groupings: [], out });
  for (const name of ['report.html', 'scores.csv', 'points.tex', 'ced-nme.svg']) {
    const text = readFileSync(join(out, name), 'utf8').replaceAll(/\s+/g, ' ');
    for (const note of ['Subject: a, b', ...fair.warnings]) expect(text).toContain(note);
  }
});

test('a run is not scored against its own predictions, even once they are approved', async () => {
  const { api, library } = openLab();
  const ids = addFrames(library, 'set', [...people(1, 1), { name: 'x.jpg' }]);
  const runIds = [addRun(library, ids, () => [face(1)])];
  await api.runs.accept.mutate({ runId: runIds[0] });
  expect((await api.compare.runs.query({ runIds })).leftOut).toMatchObject({ unlabelled: 1 });
  await api.labels.approve.mutate({ filter: {} });
  expect(await api.compare.runs.query({ runIds })).toMatchObject({
    leftOut: { fromPrediction: 1 },
    runs: [{ scores: { nme: near(1) } }],
  });
  expect((await api.compare.runs.query({ runIds, includeSeen: true })).runs[0].scores.nme).toEqual(near(0.5));
});

test('a comparison says how much of a run is missing, and which pictures changed', async () => {
  const { api, library } = openLab();
  const ids = addFrames(library, 'set', people(1, 5));
  const runIds = [ids, ids.slice(0, 2)].map((some) => addRun(library, some, () => [face(1)]));
  library.write(() => {
    library.run('UPDATE runs SET complete = 0, total = 5 WHERE id = 2');
    library.run('UPDATE frames SET changed = 1 WHERE id = 1');
  });
  const { warnings, notes } = await api.compare.runs.query({ runIds });
  expect(warnings).toEqual(['run (run 2) is unfinished: it has 2 of its 5 frames, so 3 cannot be scored.']);
  expect(notes[0]).toBe(
    'Not scored: 1 frame whose picture changed after it was labelled, 3 frames that not every run has.',
  );
});

test('two people who shared a start are scored on the points that either moved', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(1, 3));
  const label = (frameId: number, author: string, lastX: number) => {
    const points = Float64Array.of(0, 0, 100, 100, 20, 70, lastX, 40);
    const faces = packFaces([{ landmarks: { scheme: 'points4', points } }]);
    library.write(() =>
      addManualVersion(library, frameId, { kind: 'approved', action: 'approve', author, faces }),
    );
  };
  for (const id of [1, 2, 3]) label(id, 'aaa', 50);
  for (const id of [1, 2, 3]) label(id, 'bbb', id === 1 ? 62 : 50);
  const authors: [string, string] = ['aaa', 'bbb'];
  const { runs, leftOut, warnings } = await api.compare.runs.query({ authors });
  expect(runs[0].scores).toMatchObject({ nme: expect.closeTo(0.12, 9), faces: 1, points: 1 });
  expect(leftOut.unchanged).toBe(2);
  expect(warnings).toEqual([
    expect.stringMatching(/shared a start on 3 faces.* the 1 point that either moved, and not the 11 /),
    expect.stringContaining('2 frames that both approved unchanged'),
  ]);
  await expect(api.compare.runs.query({ authors, filter: { frameIds: [2] } })).rejects.toThrow(
    'both approved unchanged',
  );
});

test('an experiment of an earlier library follows its model through renames', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(1, 2));
  const { ref } = await listModel(library, 'mine', []);
  library.write(() => {
    for (const model of ['lost', 'face68', 'mine']) {
      const recipe = JSON.stringify({ model, filter: {}, data: ['set'] });
      library.run(`INSERT INTO experiments VALUES (NULL, ?, '{}', 'aaa', ?)`, recipe, Date.now());
    }
    library.db.exec(experimentsById);
  });
  await api.models.rename.mutate({ model: 'mine', name: 'old' });
  await listModel(library, 'mine', []);
  expect(await api.experiments.list.query()).toMatchObject([
    { model: 'old', refs: { model: ref }, datasetIds: [1] },
    { model: 'face68', refs: { model: 'face68' } },
    { model: 'lost (removed)' },
  ]);
});

test('an experiment that cannot work is refused before it is queued', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(2, 2));
  await listModel(library, 'mine', [1, 3]);
  const refusal = (options, filter = {}) =>
    api.experiments.run.mutate({ model: 'mine', filter, options }).catch(({ message }) => message);
  expect(await refusal({ stages: [9] })).toContain('stage 9 cannot be adapted');
  expect(await refusal({ maxImages: 65 })).toContain('must be from 1 to 64');
  expect(await refusal({ c: 0 })).toMatch(/step constant.* more than 0/i);
  expect(await refusal({ method: 'auto' }, { frameIds: [1, 3] })).toContain('No subject has two');
  expect(await refusal({ method: 'auto' })).toContain('trained on every one of these subjects');
  expect(await api.jobs.list.query()).toEqual([]);
});

test.each([
  ['face68', {}, false],
  ['face68', { importedFrom: 'results' }, true],
  ['elsewhere.model', {}, true],
])('a run of %s with the recipe %j is said to be unchecked: %s', async (model, recipe, unchecked) => {
  const { api, library } = openLab();
  const runId = addRun(library, addFrames(library, 'set', people(1, 2)), () => [face(1)]);
  library.write(() => library.run('UPDATE runs SET model = ?, recipe = ?', model, JSON.stringify(recipe)));
  const { notes } = await api.compare.runs.query({ runIds: [runId] });
  expect(notes.join().includes(`Not checked: whether ${model}`)).toBe(unchecked);
});
