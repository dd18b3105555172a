import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { numberedKey, PictureIndex } from '../../../src/core/seen/picture-index.ts';
import { seenData, SeenIndex, TrainingRecord } from '../../../src/core/seen/seen-data.ts';
import { folderIdentity } from '../../../src/formats/scanner/identity.ts';
import { adaptedCard } from '../../../src/worker/adaptation/adapted-card.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';
import { pictureKey } from '../../../src/worker/models/picture-key.ts';
import { franck } from '../../support/pictures.ts';

const at = (subject: string | undefined, path: string) => ({ subject, media: { path } });

function trainedOn(...frames: [subject: string | undefined, path: string, key: string][]) {
  const record = new TrainingRecord();
  for (const [subject, path, key] of frames) record.add(at(subject, path), key);
  return { ...record.card, adaptations: [] };
}

const indexOf = (card) => new SeenIndex(seenData(card));

test('a subject is known by their dataset or their database, and a namesake is told apart', () => {
  const index = indexOf(trainedOn(['001', '/lab/a/train/001/1.png', 'x'], ['002', '/m/i002qa-mn.jpg', 'y']));
  expect(index.of(at('001', '/lab/a/test/001/later/2.png'))?.what).toBe('subject');
  expect(index.of(at('001', '/lab/b/001/1.png'))?.what).toBe('name');
  expect(index.of(at('003', '/lab/a/train/003/1.png'))).toBeUndefined();
  expect(index.of(at('002', '/elsewhere/i002rb-mn.jpg'))?.what).toBe('subject');
  expect(index.of(at('002', '/m/002/1.png'))?.what).toBe('name');
});

test('a training picture gives its subject away under any name', () => {
  const index = indexOf(trainedOn([undefined, '/a/1.png', 'x']));
  expect(index.of(at('bo', '/b/bo/2.png'), 'y')).toBeUndefined();
  expect(index.of(at('bo', '/b/bo/1.png'), 'x')?.what).toBe('picture');
  expect(index.of(at('bo', '/b/bo/2.png'), 'y')?.what).toBe('subject');
});

test('a personal model inherits from its base and its teacher, and may be scored on its own subject', () => {
  const teacher = trainedOn(['t', '/lab/t/1.png', 'taught']);
  const base = trainedOn(['b', '/lab/b/1.png', 'trained']);
  const index = indexOf(adaptedCard(base, { method: 'auto', images: ['adapted'] }, { teacher }));
  expect(index.of(at('t', '/lab/t/2.png'))).toEqual({ what: 'subject', step: 'training', teacher: true });
  expect(index.of(at('b', '/lab/b/2.png'))).toEqual({ what: 'subject', step: 'training', teacher: false });
  expect(index.of(at('p', '/lab/p/1.png'), 'adapted')).toMatchObject({ what: 'picture', step: 'adaptation' });
  expect(index.of(at('p', '/lab/p/2.png'), 'other')).toBeUndefined();
});

test('a card in format 1 is taken at its word, even as a teacher or a base', () => {
  const old = { subjects: ['001', 'MUCT 002'], adaptations: [] };
  const adapted = adaptedCard(
    { subjects: ['b'], adaptations: [] },
    { method: 'auto', images: [] },
    { teacher: old },
  );
  const index = indexOf(adapted);
  expect(index.of(at('001', '/any/001/1.png'))).toMatchObject({ what: 'subject', teacher: true });
  expect(index.of(at('b', '/any/b/1.png'))).toMatchObject({ what: 'subject', teacher: false });
  expect(index.of(at('002', '/m/i002qa-mn.jpg'))?.what).toBe('subject');
  expect(index.of(at('002', '/any/002/1.png'))?.what).toBe('name');
});

test('a resized, re-encoded copy of a photo is found by its key but not by its digest, and no other photo is', async () => {
  const keyOf = async (picture) => {
    const { data, info } = await sharp(await picture.jpeg({ quality: 60 }).toBuffer())
      .greyscale()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return pictureKey({ width: info.width, height: info.height, pixels: data });
  };
  const photo = () => sharp(readFileSync(franck));
  const [original, small, mirrored] = await Promise.all(
    [photo(), photo().resize(200), photo().flop()].map(keyOf),
  );
  expect(new PictureIndex([original]).find(small)).toBe(original);
  expect(new PictureIndex([original]).find(mirrored)).toBeUndefined();
  expect(new PictureIndex([original.slice(0, 16)]).find(small)).toBeUndefined();
  expect(new PictureIndex([original.slice(0, 16)]).find(original)).toBeDefined();
});

test('a hash is found exactly when at most 15 of its bits differ', async () => {
  const key = (digest: string, hash: bigint) => digest.repeat(16) + hash.toString(16).padStart(64, '0');
  await fc.assert(
    fc.property(
      fc.bigInt(0n, 2n ** 256n - 1n),
      fc.uniqueArray(fc.nat(255), { maxLength: 30, size: 'max' }),
      (hash, bits) => {
        const changed = bits.reduce((value, bit) => value ^ (1n << BigInt(bit)), hash);
        expect(new PictureIndex([key('a', hash)]).find(key('b', changed)) !== undefined).toBe(
          bits.length <= 15,
        );
      },
    ),
  );
});

test('a re-encoded copy of a frame that was adapted on is found, and its neighbour is not, however alike', () => {
  const key = (digest: string) => digest.repeat(16) + '5'.repeat(64);
  const isFound = (learnt, met, digest = 'b') =>
    new PictureIndex([numberedKey(key('a'), learnt)]).find(key(digest), met) !== undefined;
  const still = { path: '/s1/frame_012.png' };
  expect(isFound(still, { path: '/copy7/f12.jpg' })).toBe(true);
  expect(isFound(still, { path: '/copy/portrait.jpg' })).toBe(true);
  expect(isFound(still, { path: '/s1/frame_013.png' })).toBe(false);
  expect(isFound(still, { path: '/s1/frame_013.png' }, 'a')).toBe(true);
  const video = { path: '/take2.mp4', frame: 11 };
  expect(isFound(video, { path: '/take2/000012.jpg' })).toBe(true);
  expect(isFound(video, { ...video, frame: 12 })).toBe(false);
});

test.each(['face49', 'aam'])('%s and its students have seen the training photos of 300-W alone', (name) => {
  const teacher = openModel(name).card;
  const adapted = adaptedCard({ subjects: [], adaptations: [] }, { method: 'auto', images: [] }, { teacher });
  for (const index of [teacher, adapted].map(indexOf)) {
    const knows = (path: string) => index.of(at(undefined, path)) !== undefined;
    const training = ['/d/afw/134212_1.jpg', '/d/helen/trainset/232194_1.jpg', '/d/lfpwtrain_image_0001.png'];
    const others = [
      '/d/helen/testset/296961468_1.jpg',
      '/d/lfpw/testset/image_0001.png',
      '/d/helen/train/1.jpg',
    ];
    expect([...training, ...others].filter(knows)).toEqual(training);
  }
});

test('only the default model has seen photos of AFLW, and only those that it was trained on', () => {
  const paths = ['/d/AFLW2000/image00002.jpg', '/d/AFLW2000/image00003.jpg', '/d/ours/image00002.jpg'];
  const known = (name) => paths.filter((path) => indexOf(openModel(name).card).of(at(undefined, path)));
  expect([known('head68'), known('face68')]).toEqual([[paths[0]], []]);
});

test('the parts of 300-W are not subjects, whose test sets would count as seen', () => {
  const names = ['lfpw/testset/a.png', 'helen/trainset/a.jpg', 'afw/a.jpg', 'helen/day1/a.jpg'];
  expect(names.map((name) => folderIdentity(name, { path: name }).subject)).toEqual([
    undefined,
    undefined,
    undefined,
    'helen',
  ]);
});
