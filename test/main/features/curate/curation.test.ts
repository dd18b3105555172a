import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { apportion } from '../../../../src/main/features/curate/splits.ts';
import { groupNearHashes } from '../../../../src/main/features/duplicates/near-hashes.ts';
import { addFrames, openLab, people } from '../../../support/lab.ts';
import { franck } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

test('shares become whole numbers that add up, and leave no split empty', async () => {
  expect(apportion(10, [70, 20, 10])).toEqual([7, 2, 1]);
  const shares = fc.array(fc.double({ min: 0.01, max: 100, noNaN: true }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.property(fc.integer({ min: 5, max: 300 }), shares, (total, shares) => {
      const sizes = apportion(total, shares);
      expect(sizes.reduce((a, b) => a + b)).toBe(total);
      expect(Math.min(...sizes)).toBeGreaterThan(0);
    }),
  );
});

test('one seed gives one split in any library, and subjects stay apart after merging and reassigning', async () => {
  const split = async (given, seed: number) => {
    const lab = openLab();
    addFrames(lab.library, 'set', given);
    const report = await lab.api.subjects.split.mutate({ filter: {}, seed });
    const names = (await lab.api.subjects.list.query({ filter: { splits: ['test'] } }))
      .map(({ name }) => name)
      .sort();
    return { ...lab, report, names };
  };
  const { api, frames, report, names } = await split(people(20, 3), 1);
  expect(report.splits).toEqual([
    { name: 'test', subjects: 4, frames: 12 },
    { name: 'train', subjects: 16, frames: 48 },
  ]);
  expect((await split(people(20, 3).reverse(), 1)).names).toEqual(names);
  expect((await split(people(20, 3), 2)).names).not.toEqual(names);

  const [[trained], tested] = await Promise.all([
    frames({ splits: ['train'] }),
    frames({ splits: ['test'] }),
  ]);
  await api.subjects.merge.mutate({ subjectIds: [tested[0].subjectId!], intoId: trained.subjectId! });
  await api.frames.reassign.mutate({ filter: { frameIds: [tested[3].id] }, subject: trained.subject });
  expect((await frames({ subjectIds: [trained.subjectId] })).map(({ split }) => split)).toEqual(
    Array(7).fill('train'),
  );
  await expect(
    api.frames.mark.mutate({ filter: {}, mark: { kind: 'split', value: 'test' } }),
  ).rejects.toThrow('subject');
});

test('a merged subject stays merged through a new import, and saved filters follow it', async () => {
  const { api, library } = openLab();
  addFrames(library, 'set', people(3, 1));
  await api.filters.save.mutate({ name: 'second', filter: { subjectIds: [2] } });
  await api.subjects.merge.mutate({ subjectIds: [2], intoId: 3 });
  await api.subjects.merge.mutate({ subjectIds: [3], intoId: 1 });
  addFrames(library, 'set', people(3, 2));
  expect(await api.subjects.list.query({ filter: {} })).toMatchObject([{ name: 'a', frames: 6 }]);
  expect(await api.filters.list.query()).toEqual([{ name: 'second', filter: { subjectIds: [1] } }]);
  await expect(api.frames.count.query({ filter: { subject: 1 } as any })).rejects.toThrow('subject');
});

test('tags, groups and splits come from a table as a spreadsheet saves it', async () => {
  const { api, library, frames } = openLab();
  addFrames(library, 'set', [
    { name: 'x/1.jpg', subject: '007' },
    { name: 'y/1.jpg', subject: '=1+1' },
    { name: 'y/2.jpg', subject: '=1+1' },
  ]);
  const read = (text: string) =>
    api.frames.markFromTable.mutate({ datasetId: 1, path: join(scratch({ 't.csv': text }), 't.csv') });
  expect(
    await read(
      '\uFEFFParticipants\r\n\r\nSubject;Glasses;Tags;Split\r\n7;yes;beard, tall;test\r\n=1+1;;;train\r\n9;no;;\r\n',
    ),
  ).toMatchObject({
    keyedBy: 'subject',
    matched: 2,
    unmatched: [{ key: '9' }],
    groups: ['Glasses'],
  });
  expect(await read('file,Glasses\ny\\2.JPG,no\n1.jpg,no\nz/2.jpg,yes\n')).toMatchObject({
    matched: 1,
    unmatched: [{ key: '1.jpg', reason: 'It could mean 2 files.' }, { key: 'z/2.jpg' }],
  });
  await expect(read('subject,split\n7,train\n007,test\n')).rejects.toThrow(
    'split is both "train" and "test"',
  );
  expect((await frames()).map(({ tags, groups, split }) => [tags, groups, split])).toEqual([
    [['beard', 'tall'], { Glasses: 'yes' }, 'test'],
    [[], {}, 'train'],
    [[], { Glasses: 'no' }, 'train'],
  ]);
});

test('a table of files can name their subjects, whose splits must then agree', async () => {
  const { api, library, frames } = openLab();
  addFrames(library, 'set', [
    { name: '1.jpg', subject: '007' },
    { name: '2.jpg' },
    { name: '3.jpg' },
    { name: '4.jpg' },
  ]);
  const read = (rows: string) =>
    api.frames.markFromTable.mutate({
      datasetId: 1,
      path: join(scratch({ 't.csv': `file,subject,split,glasses\n${rows}` }), 't.csv'),
    });
  await expect(read('1.jpg,,test,\n2.jpg,7,train,')).rejects.toThrow('the split of subject 007 is both');
  expect(await frames({ subjectIds: [1] })).toHaveLength(1);
  await read('1.jpg,,Test,yes\n2.jpg,7,test,Yes.\n3.jpg,new,train,"not\nsure"\n4.jpg,,TRAIN,');
  expect((await frames()).map(({ subject, split, groups }) => [subject, split, groups.glasses])).toEqual([
    ['007', 'test', 'yes'],
    ['007', 'test', 'yes'],
    ['new', 'train', 'not sure'],
    [null, 'train', undefined],
  ]);
});

test('near hashes are grouped as comparing all pairs would group them', async () => {
  const alike = (i: number, j: number) => i % 3 === j % 3;
  const near = fc
    .tuple(fc.constantFrom(0n, 0xfedcba9876543210n, 2n ** 64n - 1n), fc.array(fc.nat(63), { maxLength: 7 }))
    .map(([centre, bits]) => bits.reduce((hash, bit) => hash ^ (1n << BigInt(bit)), centre));
  await fc.assert(
    fc.asyncProperty(fc.array(near, { maxLength: 40, size: 'max' }), fc.nat(7), async (hashes, distance) => {
      let expected = hashes.map((_, i) => i);
      hashes.forEach((a, i) =>
        hashes.forEach((b, j) => {
          if ((a ^ b).toString(2).replaceAll('0', '').length > distance || !alike(i, j)) return;
          const pair = [expected[i], expected[j]];
          expected = expected.map((group) => (pair.includes(group) ? Math.min(...pair) : group));
        }),
      );
      const sets = await groupNearHashes(hashes, distance, alike);
      expect(hashes.map((_, i) => sets.find(i))).toEqual(expected);
    }),
  );
});

test('exact and near duplicates are found among real pictures', async () => {
  const { api, resultOf } = openLab();
  const other = readFileSync(franck.replace(/franck_\d+/, 'joconde'));
  const path = scratch({
    'a.jpg': readFileSync(franck),
    'a-small.jpg': await sharp(franck).resize(300).jpeg({ quality: 60 }).toBuffer(),
    'b.jpg': other,
    'b2.jpg': other,
    'c.jpg': await sharp(franck).rotate(90).toBuffer(),
  });
  await resultOf(api.datasets.import.mutate({ path, name: 'set' }));
  expect(await resultOf(api.duplicates.find.mutate({ filter: {} }))).toMatchObject({ frames: 5, groups: 2 });
  const { groups } = await api.duplicates.list.query({});
  expect(groups.map(({ exact, frames }) => [exact, ...frames.map(({ name }) => name).sort()])).toEqual([
    [false, 'a-small.jpg', 'a.jpg'],
    [true, 'b.jpg', 'b2.jpg'],
  ]);

  writeFileSync(join(path, 'c.jpg'), '');
  expect(await resultOf(api.frames.check.mutate({ filter: {}, decode: true }))).toMatchObject({ broken: 1 });
  expect((await api.datasets.skipped.query({ datasetId: 1 })).files).toEqual([
    { file: 'c.jpg', reason: 'The file is empty.' },
  ]);
});
