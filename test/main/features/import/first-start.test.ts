import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLab } from '../../../support/lab.ts';
import { franck } from '../../../support/pictures.ts';
import { JPEG, pts } from '../../../support/scanning.ts';
import { scratch } from '../../../support/scratch.ts';

test('dropped photos share a dataset and get predicted labels; what cannot be read is listed', async () => {
  const { api, resultOf, frames } = openLab();
  const photo = readFileSync(franck);
  const root = scratch({
    'trip/2.jpg': photo,
    'trip/10.jpg': photo,
    'trip/not dropped.jpg': photo,
    'set/a.jpg': JPEG,
    'set/a.pts': pts(1, 1, 68),
    'notes.doc': 'text',
    'loose/blank.jpg': JPEG,
    'loose/a.jpg': JPEG,
    'loose/a.pts': pts(1, 1, 68),
  });
  const drop = (...names: string[]) =>
    resultOf(api.datasets.drop.mutate({ paths: names.map((name) => join(root, name)) }));
  expect(await drop('trip/10.jpg', 'set', 'notes.doc')).toMatchObject({
    skipped: [{ file: join(root, 'notes.doc') }],
  });
  await drop('trip/2.jpg');
  expect((await frames()).map(({ dataset, name, status }) => `${dataset} ${name} ${status}`)).toEqual([
    'set a.jpg imported',
    'trip 2.jpg predicted',
    'trip 10.jpg predicted',
  ]);
  expect(await drop('loose/a.pts', 'loose/a.jpg', 'loose/blank.jpg')).toMatchObject({
    withoutFace: 1,
    skipped: [{ file: 'blank.jpg', reason: 'No face was found.' }],
  });
});

test('a preview shows points and pictures, and stores nothing', async () => {
  const { api, library } = openLab();
  const path = scratch({ 'aaa/a.jpg': JPEG, 'aaa/a.pts': '3 4\n13 14\n', 'bbb/b.jpg': JPEG });
  expect(await api.datasets.preview.query({ path, options: { origin: 0 } })).toMatchObject({
    complete: true,
    images: 2,
    labelled: 1,
    subjects: 2,
    samples: [
      {
        name: 'aaa/a.jpg',
        faces: [{ landmarks: { points: [3, 4, 13, 14] } }],
        picture: { url: expect.stringMatching(/^data:image\//), width: 40 },
      },
    ],
  });
  expect(library.revision).toBe(0);
});

test('the sample lab is synthetic, split, and has a personal model and runs to compare', async () => {
  const { api, resultOf } = openLab();
  const { model, runIds } = await resultOf(
    api.datasets.sampleLab.mutate({ subjects: 2, clips: 1, frames: 4 }),
  );
  const [dataset] = await api.datasets.list.query();
  expect(dataset).toMatchObject({ synthetic: true, frames: 8, labelled: 8, subjects: 2 });
  expect((await api.runs.list.query()).map(({ adaptive, found }) => [adaptive, found])).toEqual([
    [true, 4],
    [true, 4],
    [false, 4],
  ]);
  expect((await api.compare.runs.query({ runIds })).frameIds).toHaveLength(2);
  expect((await api.models.list.query()).find(({ name }) => name === model)!.card.terms).toContain(
    dataset.terms,
  );
});
