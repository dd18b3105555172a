import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { addFrames, addRun, face, faceJson, openLab, people } from '../../support/lab.ts';
import { JPEG } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';
import { listModel } from '../../support/stored-models.ts';

test('removing a subject removes their labels, thumbnails, runs and personal models, and says what stays', async () => {
  const { api, library, dir, picture, frames } = openLab();
  const given = [
    { name: 'a.jpg', subject: 'a', faces: [face(0)] },
    { name: 'b.jpg', subject: 'b', faces: [face(0)] },
  ];
  const root = scratch({ 'a.jpg': JPEG, 'b.jpg': JPEG });
  await api.backups.create.mutate();
  addFrames(library, 'set', given, root);
  await api.labels.save.mutate({ frameId: 1, faces: [faceJson(123.456)] });
  await api.subjects.mark.mutate({
    subjectIds: [1],
    mark: { kind: 'group', name: 'diagnosis', value: 'confidential' },
  });
  await Promise.all([picture(1, '?maxSide=32'), picture(2, '?maxSide=32')]);
  const base = await listModel(library, 'base', [1, 2]);
  const personal = await listModel(library, 'personal', [1], { baseId: base.id, subjectId: 1 });
  await listModel(library, 'derived', [2], { baseId: personal.id, subjectId: 2 });
  addRun(library, [2], () => [face(1)], { modelId: personal.id });
  addRun(library, [1], () => [face(1)], { modelId: base.id });
  const shared = addRun(library, [1, 2], () => [face(1)], { modelId: base.id });
  const backup = await api.backups.create.mutate();

  expect(await api.subjects.remove.mutate({ subjectId: 1 })).toEqual({
    subject: 'a',
    frames: 1,
    personalModels: ['personal', 'derived'],
    runs: 2,
    trainedModels: ['base'],
    backups: [backup],
  });
  expect(await api.runs.list.query()).toMatchObject([{ id: shared, frames: 1 }]);
  expect(readdirSync(join(dir, 'thumbnails/0'))).toEqual(['2-32']);
  expect(readdirSync(join(dir, 'models'))).toHaveLength(1);
  expect(readdirSync(root)).toHaveLength(2);

  const holding = (trace) =>
    readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter(
      // Closing a file frees this process's locks on it, which no later step here relies on.
      (name) => statSync(join(dir, name)).isFile() && readFileSync(join(dir, name)).includes(trace),
    );
  expect(holding('confidential')).toEqual([join('backups', backup)]);
  expect(holding(Buffer.from(Float64Array.of(123.456).buffer))).toEqual([join('backups', backup)]);

  addFrames(library, 'set', [...given, { name: 'new.jpg', subject: 'a' }], root);
  expect(await frames()).toMatchObject([{ name: 'b.jpg' }]);
});

test('a removed dataset is backed up first, and its ids are not given out again', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(2, 2));
  const { backup } = await api.datasets.remove.mutate({ datasetId: 1 });
  expect(await api.frames.count.query({ filter: {} })).toBe(0);
  expect(addFrames(library, 'set', people(1, 1))).toEqual([5]);
  await api.backups.restore.mutate({ name: backup });
  expect(await api.datasets.list.query()).toMatchObject([{ id: 1, frames: 4, subjects: 2 }]);
});

test("a removed subject's dropped copies go, unless another frame shows them", async () => {
  const drop = `dropped/${randomUUID()}`;
  const dir = scratch({ [`${drop}/a.jpg`]: 'a', [`${drop}/both.jpg`]: 'both' });
  const { api, library } = openLab(dir);
  const [root, outside] = [join(dir, drop), scratch({ 'source.jpg': 'a' })];
  addFrames(
    library,
    'set',
    ['a.jpg', 'both.jpg', relative(root, join(outside, 'source.jpg'))].map((name) => ({
      name,
      subject: 'a',
    })),
    root,
  );
  addFrames(library, 'other', [{ name: 'both.jpg', subject: 'b' }], root);
  await api.subjects.remove.mutate({ subjectId: 1 });
  expect([readdirSync(root), readdirSync(outside)]).toEqual([['both.jpg'], ['source.jpg']]);
});
