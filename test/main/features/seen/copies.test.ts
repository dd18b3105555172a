import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CROP_COLUMNS } from '../../../../src/formats/labels/crop-table.ts';
import { compare } from '../../../../src/main/features/compare/service.ts';
import { seenByModels } from '../../../../src/main/store/seen-frames.ts';
import { evaluatedTrackers, refinerNotes } from '../../../../src/worker/jobs/evaluate.ts';
import { openModel } from '../../../../src/worker/models/model-store.ts';
import { addFrames, addRun, face, openLab, openLibrary } from '../../../support/lab.ts';
import { flatPicture } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';
import { listModel } from '../../../support/stored-models.ts';

test('a library knows the bundled models’ training photos, also those that come later', () => {
  const library = openLibrary();
  const seen = () => [...seenByModels(library, ['face68']).frames.keys()];
  addFrames(library, 'test', [{ name: 'image_0001.png' }], '/data/lfpw/testset');
  expect(seen()).toEqual([]);
  const ids = addFrames(library, 'train', [{ name: 'image_0001.png' }], '/data/lfpw/trainset');
  expect(seen()).toEqual(ids);
});

test('crops keep their subjects, and a split by hand says when it parts copies of a picture', async () => {
  const png = await flatPicture('png');
  const row = (crop: string, subject: string) => `${crop},,,,${subject}${','.repeat(15)}\n`;
  const path = scratch({
    'a_face.png': png,
    'b_face.png': png,
    'b_face.pts': 'version: 1\nn_points: 3\n{\n5 5\n20 5\n12 20\n}\n',
    'crops.csv': `${CROP_COLUMNS}\n${row('a_face.png', 'ann')}${row('b_face.png', 'bo')}`,
  });
  const { api, resultOf, frames } = openLab();
  await resultOf(api.datasets.import.mutate({ path, name: 'crops' }));
  expect((await frames()).map(({ subject }) => subject)).toEqual(['ann', 'bo']);

  const notes = async (id: number, value: string) =>
    (await api.subjects.mark.mutate({ subjectIds: [id], mark: { kind: 'split', value } })).notes;
  expect(await notes(1, 'train')).toEqual([]);
  expect(await notes(2, 'test')).toEqual([expect.stringContaining('(test, train): 2 subjects (ann, bo)')]);
  const table = join(scratch({ 'splits.csv': 'subject,split\nbo,val\n' }), 'splits.csv');
  expect((await api.frames.markFromTable.mutate({ datasetId: 1, path: table })).notes).toHaveLength(1);
  expect(await notes(2, 'train')).toEqual([]);
});

test('a run from before models listed their pictures is not scored on a copy of one', async () => {
  const library = openLibrary();
  const root = scratch({ 'a.png': await flatPicture('png'), 'b.png': await flatPicture('png') });
  const [learnt, copy] = addFrames(
    library,
    'lab',
    ['a.png', 'b.png'].map((name) => ({ name, faces: [face(0)] })),
    root,
  );
  const model = await listModel(library, 'old', [learnt]);
  const runId = addRun(library, [copy], () => [face(1)]);
  library.run('UPDATE runs SET model_id = ?, total = NULL', model.id);
  await expect(compare(library, { runIds: [runId], filter: {} })).rejects.toThrow('has learnt from 1 frame');
});

test('of several models, those that can be refined are, and the others are named', () => {
  const [face49, aam] = ['face49', 'aam'].map(openModel);
  const options = { refine: true };
  const refined = (...models) => evaluatedTrackers(models, options).map(({ settings }) => settings.refine);
  expect([refined(face49, aam), refined(aam)]).toEqual([[true, false], [true]]);
  expect(refinerNotes({ models: [{ name: 'face49' }, { name: 'aam' }], options }, [face49, aam])).toEqual([
    'aam cannot use a refiner, so it was scored without one.',
  ]);
});
