import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bundledModels } from '../../../../src/core/models/registry.ts';
import { openLab } from '../../../support/lab.ts';
import { franck } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

const media = dirname(franck);
const stills = readdirSync(media).filter((name) => name.startsWith('franck_'));

test('from photos to a comparison: track, approve, train, personalise, export and import', async () => {
  const { api, resultOf, frames, dir } = openLab();
  const path = scratch(
    Object.fromEntries(stills.map((name) => [`franck/${name}`, readFileSync(join(media, name))])),
  );
  await resultOf(
    api.datasets.import.mutate({
      path,
      name: 'stills',
      options: { pattern: '{subject}_*' },
      terms: 'Research only.',
    }),
  );
  const train = () =>
    resultOf(
      api.models.train.mutate({
        name: 'mine',
        filter: {},
        options: { preset: 'fast', scheme: 'eyes14', seed: 7 },
      }),
    );

  const { run } = await resultOf(api.runs.track.mutate({ filter: {}, model: 'face68' }));
  expect(run).toMatchObject({
    frames: stills.length,
    found: stills.length,
    adaptive: false,
    scheme: 'face68',
  });
  await api.runs.accept.mutate({ runId: run.id });
  await expect(train()).rejects.toThrow('no labelled frames');
  await api.labels.approve.mutate({ filter: {} });
  const labels = await frames();

  expect((await train()).model).toMatchObject({
    card: {
      scheme: 'eyes14',
      seed: 7,
      faces: stills.length,
      subjects: ['franck'],
      base: { scheme: 'face68' },
      terms: expect.stringMatching(/^stills: Research only.\nIt holds the model .*300-W/s),
    },
    recipe: { datasets: ['stills'], options: { preset: 'fast', seed: 7 } },
  });
  expect((await api.jobs.list.query())[0].progress!.stages.length).toBeGreaterThan(1);
  await expect(train()).rejects.toThrow('already a model');

  const personalise = (images: number) =>
    resultOf(api.models.personalise.mutate({ subjectId: 1, model: 'mine', images }));
  await expect(personalise(stills.length)).rejects.toThrow('leaves none');
  const { model, runIds } = await personalise(4);
  await expect(api.compare.runs.query({ runIds })).rejects.toThrow('No frame is left to score');
  const compared = await api.compare.runs.query({ runIds, includeSeen: true });
  expect(compared).toMatchObject({
    trainedOn: { subjects: 1, frames: stills.length - 4 },
    runs: [{ run: { adaptive: false }, scores: { points: 14, notFound: 0 } }, { run: { adaptive: true } }],
  });
  expect(compared.runs[1].scores.nme).toBeLessThan(0.05);

  // A copy from a file knows no frames of this library, only the pictures that it learnt from.
  const out = join(scratch(), 'copy.model');
  await api.models.export.mutate({ model: model.name, out });
  await expect(api.models.export.mutate({ model: model.name, out })).rejects.toThrow('already exists');
  await api.models.import.mutate({ path: out });
  const copy = await resultOf(api.runs.track.mutate({ filter: {}, model: 'copy' }));
  expect(await api.compare.runs.query({ runIds: [run.id, copy.run.id], includeSeen: true })).toMatchObject({
    frameIds: compared.frameIds,
    leftOut: { adaptedOn: 4 },
  });

  writeFileSync(out, readFileSync(out).subarray(0, 5000));
  await expect(api.models.import.mutate({ path: out, name: 'cut' })).rejects.toThrow('copy.model');
  expect((await api.models.list.query()).map(({ name }) => name)).toEqual([
    ...bundledModels,
    'copy',
    'mine for franck',
    'mine',
  ]);
  // One is the personal model's base.
  expect(readdirSync(join(dir, 'models'))).toHaveLength(4);
  expect(await frames()).toEqual(labels);

  await expect(api.models.rerun.mutate({ model: 'copy' })).rejects.toThrow('was imported');
  await api.models.rename.mutate({ model: 'mine', name: 'renamed' });
  expect((await resultOf(api.models.rerun.mutate({ model: model.name }))).model).toMatchObject({
    name: 'mine for franck (2)',
    card: model.card,
  });
  expect((await resultOf(api.runs.rerun.mutate({ runId: runIds[0] }))).run).toMatchObject({
    model: 'renamed',
    complete: true,
  });

  const crops = join(scratch(), 'crops');
  await resultOf(api.frames.exportCrops.mutate({ filter: {}, runId: runIds[1], kind: 'eyes', out: crops }));
  const written = readdirSync(crops, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.png'),
  );
  expect(written).toHaveLength(2 * (stills.length - 4));
});
