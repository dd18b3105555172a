import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FrameFilter } from '../../../src/contracts/library.ts';
import { Random } from '../../../src/core/random.ts';
import { approveLabels } from '../../../src/main/features/annotate/edits.ts';
import { framePage } from '../../../src/main/features/browse/frame-pages.ts';
import { markFrames, markSubjects } from '../../../src/main/features/curate/marks.ts';
import { splitSubjects } from '../../../src/main/features/curate/splits.ts';
import { assignFrames, mergeSubjects } from '../../../src/main/features/curate/subjects.ts';
import { facetsOf, fieldValues } from '../../../src/main/store/facets.ts';
import { frameSummary, type FrameSummary } from '../../../src/main/store/frames.ts';
import { selectIds } from '../../../src/main/store/selection.ts';
import { addFrames, face, openLibrary } from '../../support/lab.ts';

const words = ['a', 'ab', 'Ab/', '人脸', "O'Neil & <b>", '%_', 'É'];
const values = ['', 'a', 'ab', '1', 1, -2.5, 0, '人'];

function matches(frame: FrameSummary, filter: FrameFilter) {
  const among = (list: unknown[] | undefined, value: unknown) => !list || list.includes(value);
  const is = (wanted: boolean | undefined, value: boolean) => wanted === undefined || wanted === value;
  const metadata = Object.entries(filter.metadata ?? {}).every(([key, wanted]) => {
    const value = frame.metadata[key];
    return Array.isArray(wanted) ? wanted.includes(value) : typeof value === 'number' && value >= wanted.min!;
  });
  return (
    metadata &&
    among(filter.datasetIds, frame.datasetId) &&
    among(filter.subjectIds, frame.subjectId) &&
    among(filter.sequences, frame.sequence) &&
    among(filter.statuses, frame.status) &&
    among(filter.splits, frame.split) &&
    among(filter.groups?.age, frame.groups.age) &&
    is(filter.labelled, frame.faces.length > 0 && !frame.changed) &&
    is(filter.changed, frame.changed) &&
    is({ hide: false, only: true, show: undefined }[filter.excluded ?? 'hide'], frame.excluded) &&
    (filter.tags ?? []).every((tag) => frame.tags.includes(tag)) &&
    frame.name.toLowerCase().includes(filter.text?.toLowerCase() ?? '')
  );
}

test('every page of every filter agrees with a look at each frame, after all kinds of change', async () => {
  const library = openLibrary();
  const random = new Random(5);
  const pick = (items) => items[random.below(items.length)];
  const generate = (count: number) =>
    Array.from({ length: count }, (_, i) => ({
      name: `${pick(words)}${i % 7}/${pick(words)}${i}.png`,
      subject: pick(['p', 'q', 'r', 's', undefined]),
      sequence: pick(['a', 'ab', undefined]),
      metadata: i < 1500 ? { key: pick(values) } : undefined,
      faces: random.below(3) ? [face(i)] : [],
    }));
  const ids = [...addFrames(library, 'one', generate(2200)), ...addFrames(library, 'two', generate(300))];
  const some = () => ({
    frameIds: ids.filter((id) => id < 1200 && random.below(4) === 0),
    excluded: 'show' as const,
  });
  await splitSubjects(library, { filter: {}, shares: { train: 2, test: 1 }, seed: 1 });
  await approveLabels(library, some());
  await markFrames(library, some(), { kind: 'tag', name: 'x', on: true });
  await markFrames(library, some(), { kind: 'tag', name: 'x', on: false });
  await markFrames(library, some(), { kind: 'tag', name: 'y', on: true });
  await markFrames(library, some(), { kind: 'group', name: 'age', value: 'old' });
  await markFrames(library, some(), { kind: 'excluded', on: true });
  await assignFrames(library, some(), 'p');
  markSubjects(library, [1, 5], { kind: 'tag', name: 'x', on: true });
  markSubjects(library, [2, 3], { kind: 'group', name: 'age', value: 'young' });
  markSubjects(library, [4], { kind: 'excluded', on: true });
  mergeSubjects(library, [6], 2);
  library.write(() => library.run('UPDATE frames SET changed = 1 WHERE id % 5 = 0 AND id > 2000'));
  const all = ids.map((id) => frameSummary(library, id));

  const rarely = (value) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, value);
  const list = (items) => rarely(fc.subarray(items));
  const piece = fc
    .tuple(fc.constantFrom(...all), fc.nat(12), fc.nat(12))
    .map(([{ name }, start, length]) => name.slice(start, start + length).toUpperCase());
  const filters = fc.record({
    datasetIds: list([1, 2]),
    subjectIds: list([1, 2, 3, 4, 5, 6]),
    sequences: list(['a', 'ab', 'b']),
    statuses: list(['unlabelled', 'imported', 'approved']),
    splits: list(['train', 'test']),
    tags: list(['x', 'y']),
    groups: rarely(fc.record({ age: fc.subarray(['old', 'young']) })),
    metadata: rarely(
      fc.record({ key: fc.oneof(fc.subarray(values), fc.record({ min: fc.constantFrom(-3, 0, 1) })) }),
    ),
    labelled: rarely(fc.boolean()),
    changed: rarely(fc.boolean()),
    excluded: fc.constantFrom(undefined, 'show', 'only'),
    text: fc.option(piece, { nil: undefined, freq: 2 }),
  });
  let nonEmpty = 0;
  await fc.assert(
    fc.property(filters, fc.nat(100), (filter: any, depth) => {
      const expected = all.filter((frame) => matches(frame, filter)).map(({ id }) => id);
      const offset = Math.floor((depth / 100) * expected.length);
      const { total, frames } = framePage(library, filter, { offset, limit: 7 });
      expect(selectIds(library, filter).join()).toBe(expected.join());
      expect([total, frames.map(({ id }) => id)]).toEqual([
        expected.length,
        expected.slice(offset, offset + 7),
      ]);
      if (total) nonEmpty++;
    }),
    { numRuns: 400 },
  );
  expect(nonEmpty).toBeGreaterThan(150);

  const shown = all.filter((frame) => !frame.excluded);
  expect(facetsOf(library, {})).toMatchObject({
    statuses: { approved: shown.filter(({ status }) => status === 'approved').length },
    tags: ['x', 'y'],
    groups: ['age'],
    splits: ['test', 'train'],
    metadata: ['key'],
  });
  const counted = fieldValues(library, {}, { kind: 'metadata', name: 'key' });
  expect(new Map(counted.map(({ value, frames }) => [value, frames]))).toEqual(
    new Map(values.map((value) => [value, shown.filter(({ metadata }) => metadata.key === value).length])),
  );
});
