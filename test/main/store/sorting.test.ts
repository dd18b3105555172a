import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { framePage } from '../../../src/main/features/browse/frame-pages.ts';
import { removeRun } from '../../../src/main/features/track/runs.ts';
import { Selection } from '../../../src/main/store/selection.ts';
import { pageOfKeys, prepareSort, sortedPage } from '../../../src/main/store/sorting.ts';
import { naturally } from '../../../src/main/store/text-ranks.ts';
import { saveLabel } from '../../support/editing.ts';
import { addFrames, addRun, face, faceJson, openLibrary, people } from '../../support/lab.ts';

const everything = { offset: 0, limit: 1000 };

test('a page of keys is that stretch of their stable sort', async () => {
  const key = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.double({ noNaN: true }), fc.constant(Infinity));
  const page = fc.record({ offset: fc.nat(900), limit: fc.integer({ min: 1, max: 40 }) });
  await fc.assert(
    fc.property(fc.array(key, { maxLength: 900, size: 'max' }), page, (keys, { offset, limit }) => {
      const order = [...keys.keys()].sort((a, b) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]));
      expect(pageOfKeys(Float64Array.from(keys), { offset, limit })).toEqual(
        order.slice(offset, offset + limit),
      );
    }),
    { numRuns: 200 },
  );
});

test('frames sort by name, status and metadata, across blocks and as their values change', () => {
  const library = openLibrary();
  const filler = Array.from({ length: 1030 }, (_, i) => ({ name: `f${i}.jpg` }));
  const add = (dataset: string, values: unknown[], before = []) =>
    addFrames(library, dataset, [
      ...before,
      ...values.map((key, i) => ({ name: `x${i}.jpg`, metadata: { key } })),
    ]);
  add('set 10', ['take 10', 5, undefined], filler);
  const [corrected] = add('set 9', ['take 9', -1]);
  saveLabel(library, { frameId: corrected, faces: [faceJson(0)], kind: 'corrected' });
  const sorted = (sort) => framePage(library, { text: 'x' }, { ...everything, sort }).frames;
  const keys = (sort) => sorted(sort).map(({ metadata }) => metadata.key);

  expect(keys({ by: 'name' })).toEqual(['take 9', -1, 'take 10', 5, undefined]);
  expect(keys({ by: 'name', descending: true })).toEqual([undefined, 5, 'take 10', -1, 'take 9']);
  expect(keys({ by: 'status', descending: true })).toEqual(['take 9', 'take 10', 5, undefined, -1]);
  expect(keys({ by: 'metadata', key: 'key' })).toEqual([-1, 5, 'take 9', 'take 10', undefined]);
  add('set 9', ['zulu', -1]);
  expect(keys({ by: 'metadata', key: 'key', descending: true })).toEqual([
    'zulu',
    'take 10',
    5,
    -1,
    undefined,
  ]);
});

test('thousands of texts sort naturally, whether or not they were ranked ahead', async () => {
  const library = openLibrary();
  const texts = Array.from({ length: 3500 }, (_, i) => `${i % 3 ? 'take' : 'Éclat'} ${(i * 7919) % 1201}`);
  const ids = addFrames(
    library,
    'set',
    texts.map((text, i) => ({ name: `f${i}.jpg`, metadata: { a: text, b: `${text}.` } })),
  );
  const expected = [...texts.keys()]
    .filter((i) => String(i).includes('1'))
    .sort((a, b) => naturally.compare(texts[a], texts[b]))
    .map((i) => ids[i]);
  const order = (key) =>
    sortedPage(
      library,
      new Selection(library, { text: '1' }),
      { by: 'metadata', key },
      { offset: 0, limit: 3500 },
    );

  expect(order('a')).toEqual(expected);
  await prepareSort(library, { by: 'metadata', key: 'b' });
  expect(order('b')).toEqual(expected);
});

test("a run's errors sort and filter, and follow the labels", async () => {
  const library = openLibrary();
  const ids = addFrames(library, 'set', [...people(1, 5), { name: 'unlabelled.jpg' }]);
  const runId = addRun(library, ids, (id) => (id === 4 ? [] : [face([0, 2, 0.5, 1][id] ?? 0)]), {
    adaptedOn: [5],
  });
  const page = (filter = {}, sort: any = { by: 'error', runId, descending: true }) =>
    framePage(library, filter, { ...everything, sort, runId }).frames;
  const order = (filter?, sort?) => page(filter, sort).map(({ id }) => id);

  expect(order()).toEqual([4, 1, 3, 2, 5, 6]);
  expect(order({}, { by: 'error', runId })).toEqual([2, 3, 1, 4, 5, 6]);
  expect(order({ confidence: { runId, max: 0.5 } })).toEqual([4]);
  const [notFound, worst, middle] = page();
  expect(notFound.run).toEqual({ faces: [], error: null, confidence: 0 });
  expect(worst.run!.error).toBeCloseTo(2 * middle.run!.error!);
  expect(order({ error: { runId, min: middle.run!.error } })).toEqual([4, 1, 3]);

  saveLabel(library, { frameId: 1, faces: [faceJson(2)], kind: 'corrected' });
  saveLabel(library, { frameId: 6, faces: [faceJson(3)], kind: 'corrected' });
  saveLabel(library, {
    frameId: 2,
    faces: [{ landmarks: { scheme: 'points1', points: [1, 1] } }],
    kind: 'corrected',
  });
  library.write(() => library.run('UPDATE frames SET changed = 1 WHERE id = 3'));
  expect(order({ error: { runId } })).toEqual([4, 6, 1]);

  await removeRun(library, runId);
  expect(order).toThrow('no run');
  expect(library.value('SELECT count(*) FROM run_scores')).toBe(0);
});
