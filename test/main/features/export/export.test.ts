import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { schemeById } from '../../../../src/core/shapes/schemes.ts';
import { revertLabel } from '../../../../src/main/features/annotate/edits.ts';
import { contentOf, draftOf, removePoints } from '../../../../src/renderer/schemes/draft.ts';
import { sendLabel } from '../../../support/editing.ts';
import { addFrames, addRun, face, faceJson, openLab } from '../../../support/lab.ts';
import { JPEG } from '../../../support/scanning.ts';
import { scratch } from '../../../support/scratch.ts';

const table = (path) => Papa.parse(readFileSync(path, 'utf8').trim(), { header: true }).data;
const makers = (path) => table(path).map(({ status, author, confidence }) => [status, author, confidence]);

test('accepted predictions stay predictions in an export, and an unfinished run and import are owned up to', async () => {
  const { api, library, resultOf, frames } = openLab();
  const names = ['a.jpg', 'b.jpg', 'c.jpg', 'd.jpg'];
  const folder = scratch(Object.fromEntries([...names, 'unread.jpg'].map((name) => [`data/${name}`, JPEG])));
  const ids = addFrames(
    library,
    'set',
    names.map((name) => ({ name })),
    join(folder, 'data'),
  );
  const runId = addRun(library, ids.slice(0, 3), () => [{ ...face(5), confidence: 0.03 }]);
  library.write(() => library.run('UPDATE runs SET complete = 0'));
  await api.runs.accept.mutate({ runId, filter: {} });
  await api.labels.approve.mutate({ filter: { frameIds: [ids[0]] } });
  const { labelId } = await api.frames.get.query({ frameId: ids[1] });
  await sendLabel(api, { frameId: ids[1], faces: [faceJson(7)], kind: 'corrected' });
  revertLabel(library, labelId);

  const out = join(folder, 'labels.csv');
  const { notes } = await resultOf(api.frames.export.mutate({ filter: {}, format: 'csv', out }));
  const predicted = ['predicted', 'model', '0.03'];
  expect(makers(out)).toEqual([['approved', library.author, '1'], predicted, predicted, ['', '', '0']]);
  expect(notes.slice(0, 2)).toEqual([
    expect.stringMatching(/import of "set" is unfinished.*lacks 1 of its 5 frames/),
    expect.stringMatching(/Run 1 .* is unfinished.*no result for 1 of the 4 selected/),
  ]);

  const { datasetId } = await resultOf(api.datasets.import.mutate({ path: out, name: 'again', options: {} }));
  const again = await frames({ datasetIds: [datasetId] });
  expect(again.map(({ status }) => status)).toEqual(['imported', 'predicted', 'predicted', 'unlabelled']);

  const crops = join(folder, 'crops');
  await resultOf(
    api.frames.exportCrops.mutate({
      filter: { datasetIds: [datasetId] },
      kind: 'faces',
      size: 8,
      out: crops,
    }),
  );
  expect(makers(join(crops, 'crops.csv'))).toEqual([['imported', library.author, ''], predicted, predicted]);
});

test('labels in two versions of a scheme are exported in the newest', async () => {
  const { api, library, resultOf } = openLab();
  const numbered = (count) => Float64Array.from({ length: 2 * count }, (_, i) => i);
  const draft = draftOf(schemeById('points14'), numbered(14));
  const first = await api.schemes.save.mutate({ content: contentOf(draft) });
  const content = contentOf(removePoints(draft, [draft.points[0].key]));
  const second = await api.schemes.save.mutate({ content, family: first.family });
  const labelled = [first, second].map(({ id, pointCount }) => ({
    name: `${id}.jpg`,
    faces: [{ landmarks: { scheme: id, points: numbered(pointCount) } }],
  }));
  addFrames(library, 'set', labelled);
  const out = join(scratch(), 'labels.csv');
  const { notes } = await resultOf(api.frames.export.mutate({ filter: {}, format: 'csv', out }));
  expect(table(out).map(({ scheme, x_0, x_13 }) => [scheme, x_0, x_13])).toEqual([
    [second.id, '2', undefined],
    [second.id, '0', undefined],
  ]);
  expect(notes).toContainEqual(expect.stringMatching(/1 face in the newest version.*no place for 1 point/));
  expect(notes[0]).toMatch(/import of "set" is unfinished.*cannot be read/);
});
