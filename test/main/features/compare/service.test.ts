import { expect, test } from 'vitest';
import { addFrames, addRun, face, faceJson, openLab, people } from '../../../support/lab.ts';
import { listModel } from '../../../support/stored-models.ts';

/** The NME of `face(x)` against `face(0)`. */
const errorOf = (x: number) => (x * Math.SQRT2) / 10;

test('runs are scored on the frames they share, never on one that a model adapted to', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', [...people(1, 6), { name: 'bare.jpg' }]);
  const generic = addRun(library, [1, 2, 3, 4, 5, 7], (id) => [face(id === 1 ? 3 : 0.5)]);
  const personal = addRun(library, [1, 2, 3, 4, 6, 7], (id) => (id === 4 ? [] : [face(0.25)]), {
    adaptedOn: [1],
  });
  const runIds = [generic, personal];
  const { runs, frameIds, leftOut } = await api.compare.runs.query({ runIds });
  expect([frameIds, leftOut]).toMatchObject([
    [2, 3, 4],
    { adaptedOn: 1, unlabelled: 1, otherScheme: 0, notShared: 2 },
  ]);
  expect(runs.map(({ scores }) => scores)).toMatchObject([
    { faces: 3, notFound: 0, nme: expect.closeTo(errorOf(0.5), 9), failureRate: 0 },
    { faces: 3, notFound: 1, nme: expect.closeTo(errorOf(0.25), 9), failureRate: 1 / 3 },
  ]);
  expect((await api.compare.frame.query({ runIds, frameId: 4 })).runs).toMatchObject([
    {
      faces: [faceJson(0.5)],
      scores: [{ found: true, nme: expect.closeTo(errorOf(0.5), 9), eyeCorners: null }],
    },
    { faces: [], scores: [{ found: false, nme: null }] },
  ]);
  await expect(api.compare.frame.query({ runIds, frameId: 5 })).rejects.toThrow('Not all that are compared');
  expect((await api.compare.frame.query({ runIds, frameId: 1 })).runs).toMatchObject([
    { scores: [] },
    { scores: [] },
  ]);
  await expect(api.compare.runs.query({ runIds, filter: { frameIds: [1] } })).rejects.toThrow(
    '1 frame adapted on',
  );
});

test('subjects that a model was trained on are left out, also after merging and through adaptation', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(4, 2));
  addFrames(library, 'copy', people(1, 1), '/elsewhere');
  const base = await listModel(library, 'base', [1, 3], { subjects: ['a', 'b'] });
  const personal = await listModel(library, 'personal', [7], {
    baseId: base.id,
    subjectId: 4,
    subjects: ['a', 'b'],
  });
  const runIds = [addRun(library, [5, 6, 8], () => [face(1)], { modelId: personal.id })];
  expect((await api.compare.runs.query({ runIds })).trainedOn).toEqual({ frames: 0, subjects: 0 });

  await api.subjects.merge.mutate({ subjectIds: [2], intoId: 3 });
  await api.models.remove.mutate({ model: 'base' });
  expect(await api.compare.runs.query({ runIds })).toMatchObject({ frameIds: [8], leftOut: { seen: 2 } });
  expect(await api.compare.runs.query({ runIds, includeSeen: true })).toMatchObject({
    trainedOn: { frames: 2, subjects: 1 },
    runs: [{ run: { adaptive: true }, seen: { trainedOn: [{ name: 'c' }] } }],
  });
  expect(
    await api.models.seenSubjects.query({ model: 'personal', filter: { datasetIds: [2] } }),
  ).toMatchObject({
    trainedOn: [],
    sameName: [{ dataset: 'copy', name: 'a' }],
  });
});

test('an appearance model’s run is not taken for an SDM’s', async () => {
  const { api, library } = openLab();
  const ids = addFrames(library, 'set', people(1, 1));
  const own = await listModel(library, 'own', [], { appearanceViews: ['frontal'] });
  const sdm = await listModel(library, 'sdm', []);
  const runIds = [own.id, sdm.id, null, null].map((modelId) =>
    addRun(library, ids, () => [face(1)], { modelId }),
  );
  library.write(() => library.run(`UPDATE runs SET model = 'aam' WHERE id = ?`, runIds[2]));
  const { runs } = await api.compare.runs.query({ runIds });
  expect(runs.map(({ kind }) => kind)).toEqual(['aam', 'sdm', 'aam', 'sdm']);
});
