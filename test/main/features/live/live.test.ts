import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openLab } from '../../../support/lab.ts';
import { franck } from '../../../support/pictures.ts';

test('a personal model of several views is shown live beside its base, after recording and adapting', async () => {
  const { api, resultOf } = openLab();
  const jpeg = readFileSync(franck).toString('base64');
  const fit = (model, record?) => api.live.frame.mutate({ stream: randomUUID(), model, jpeg, record });
  const { datasetId } = await api.live.startRecording.mutate({ subject: 'me' });
  const base = await fit('views68', { datasetId, seconds: 0 });
  expect(base.adaptive).toBeUndefined();

  await api.labels.approve.mutate({ filter: {} });
  await resultOf(api.models.adapt.mutate({ model: 'views68', subjectId: 1, name: 'mine', options: {} }));
  const personal = await fit('mine');
  expect(personal.generic).toEqual(base.generic);
  expect(personal.adaptive).toBeDefined();
  expect(personal.adaptive).not.toEqual(base.generic);
});
