import { chmodSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { scanPath } from '../../../src/formats/scan.ts';
import { JPEG, pts, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const images = (...names) => Object.fromEntries(names.map((name) => [name, JPEG]));
const skippedNames = ({ skipped }) => skipped.map(({ file }) => basename(file));

describe('folders', () => {
  test('frames come in numeric order', async () => {
    const names = ['1.jpg', '2.jpg', '10.jpg', '099.jpg', '0100.jpg', 's2/a.jpg', 's10/a.jpg'];
    const { frames } = await scanAll(scratch(images(...names.toReversed())));
    expect(frames.map((frame) => frame.name)).toEqual(names);
  });

  test('clutter is ignored, empty files and dead links are listed, the rest goes through', async () => {
    const folder = scratch({
      ...images('a.jpg', '._a.jpg', '__MACOSX/a.jpg'),
      'Thumbs.db': 'x',
      'notes.txt': 'x',
      'README.md': 'x',
      'empty.jpg': '',
    });
    symlinkSync('gone.jpg', join(folder, 'link.jpg'));
    const scan = await scanAll(folder);
    expect(scan.firstXs).toEqual({ 'a.jpg': [] });
    expect(skippedNames(scan)).toEqual(['empty.jpg', 'link.jpg', 'notes.txt']);
  });

  test('links that loop or repeat give each image once, under its own name', async () => {
    const folder = scratch(images('data/real/a.jpg', 'outside.jpg', 'other/b.jpg'));
    symlinkSync('..', join(folder, 'data/real/loop'));
    symlinkSync('..', join(folder, 'data/up'));
    symlinkSync('real', join(folder, 'data/alias'));
    symlinkSync('../other', join(folder, 'data/linked'));
    const scan = await scanAll(join(folder, 'data'));
    expect(Object.keys(scan.firstXs)).toEqual(['linked/b.jpg', 'real/a.jpg']);
    expect(skippedNames(scan)).toEqual(['alias', 'loop', 'up']);
  });

  test.skipIf(process.getuid?.() === 0)('an unreadable folder is listed', async () => {
    const folder = scratch(images('a/1.jpg', 'b/1.jpg'));
    chmodSync(join(folder, 'a'), 0);
    const scan = await scanAll(folder).finally(() => chmodSync(join(folder, 'a'), 0o755));
    expect(scan.firstXs).toEqual({ 'b/1.jpg': [] });
    expect(scan.skipped).toEqual([{ file: join(folder, 'a'), reason: 'Permission is denied.' }]);
  });

  test('nesting past the limit is refused', async () => {
    const scan = await scanAll(scratch(images(`${'d/'.repeat(64)}a.jpg`, `${'d/'.repeat(65)}b.jpg`)));
    expect(scan.frames).toHaveLength(1);
    expect(scan.skipped[0].reason).toMatch(/more than 64 folders/);
  });

  test('a bad path or option is an input error', () => {
    const folder = scratch({ 'notes.txt': 'hello' });
    expect(() => scanPath(join(folder, 'nothing'))).toThrow(/nothing: There is no such file/);
    expect(() => scanPath(join(folder, 'notes.txt'))).toThrow(InputError);
    expect(() => scanPath(folder, { scheme: 'face99' })).toThrow(/Unknown scheme/);
    expect(() => scanPath(folder, { pattern: '{subject' })).toThrow(/fields in braces/);
  });
});

describe('labels beside images', () => {
  test('pairs in any letter case, reports a label with no image, leaves a bare image unlabelled', async () => {
    const scan = await scanAll(
      scratch({ ...images('IMG.JPG', 'bare.jpg'), 'img.pts': pts(1), 'lost.pts': pts(1) }),
    );
    expect(scan.firstXs).toEqual({ 'IMG.JPG': [0], 'bare.jpg': [] });
    expect(skippedNames(scan)).toEqual(['lost.pts']);
  });

  test('a broken label leaves its image unlabelled', async () => {
    const scan = await scanAll(scratch({ ...images('a.jpg'), 'a.pts': pts(1).replace('2 2', '2 two') }));
    expect(scan.firstXs).toEqual({ 'a.jpg': [] });
    expect(scan.skipped).toMatchObject([{ reason: 'Line 5 should hold x and y, but is "2 two".' }]);
  });

  test('numbered labels are further faces, unless an image has that very name', async () => {
    const labels = { 'a_1.pts': pts(11), 'a_2.pts': pts(21), 'b.pts': pts(31), 'b_1.pts': pts(41) };
    const scan = await scanAll(scratch({ ...images('a.jpg', 'b.jpg', 'b_1.jpg'), ...labels }));
    expect(scan.firstXs).toEqual({ 'a.jpg': [10, 20], 'b.jpg': [30], 'b_1.jpg': [40] });
  });

  test('one image is read with its label and nothing else', async () => {
    const folder = scratch({ ...images('a.jpg', 'b.jpg'), 'a.pts': pts(5), 'lost.pts': pts(1) });
    expect(await scanAll(join(folder, 'a.jpg'))).toMatchObject({ firstXs: { 'a.jpg': [4] }, skipped: [] });
  });

  test('of two formats the first is used and the other reported', async () => {
    const scan = await scanAll(
      scratch({ ...images('a.jpg'), 'a.pts': pts(5), 'a.asf': '1\n0 0 .5 .5 0 0 0' }),
    );
    expect(scan.firstXs).toEqual({ 'a.jpg': [4] });
    expect(scan.skipped[0].reason).toMatch(/asf labels for 1 file were not used/);
  });

  test('ignoring labels lists every image once and finds no fault in a label', async () => {
    const folder = scratch({ ...images('a.jpg'), 'empty.jpg': '', 'a.pts': 'x', 'x.xml': '<dataset><' });
    const scan = await scanAll(folder, { ignoreLabels: true });
    expect([scan.firstXs, scan.skipped]).toEqual([{ 'a.jpg': [], 'empty.jpg': [] }, []]);
  });

  test('origin, scheme and frame offset can be set', async () => {
    const folder = scratch({ ...images('f_000.jpg', 'f_001.jpg'), 'f_001.pts': pts(5, 5, 14) });
    const { frames } = await scanAll(folder, { origin: 0, scheme: 'points14', frameOffset: -1 });
    expect(frames.map((frame) => frame.faces.length)).toEqual([1, 0]);
    expect(frames[0].faces[0].landmarks).toMatchObject({ scheme: 'points14', points: { 0: 5 } });
    expect((await scanAll(folder, { scheme: 'face68' })).skipped[0].reason).toMatch(
      /14 points, but face68 has 68/,
    );
  });
});

describe('labels in other folders', () => {
  const mirrored = () =>
    scratch({
      ...images('images/s1/1.jpg', 'images/s2/1.jpg'),
      'labels/s1/1.pts': pts(11),
      'labels/s2/1.pts': pts(21),
    });

  test.each([
    ['', { 'images/s1/1.jpg': [10], 'images/s2/1.jpg': [20] }],
    ['images', { 's1/1.jpg': [10], 's2/1.jpg': [20] }],
    ['images/s2', { '1.jpg': [20] }],
    ['images/s2/1.jpg', { '1.jpg': [20] }],
  ])('a mirrored tree, from "%s"', async (start, expected) => {
    const scan = await scanAll(join(mirrored(), start));
    expect([scan.firstXs, scan.skipped]).toEqual([expected, []]);
  });

  test.each([
    ['s1/a.jpg', 's1/annot/a.pts'],
    ['s1_img/a.jpg', 's1_pts/a.pts'],
    ['fotos/a.jpg', 'punkte/a.pts'],
    ['images/train/a.jpg', 'labels/a.pts'],
    ['a.jpg', 'punkte/a.pts'],
  ])('%s with %s', async (image, label) => {
    const scan = await scanAll(scratch({ [image]: JPEG, [label]: pts(8) }));
    expect([scan.firstXs, scan.skipped]).toEqual([{ [image]: [7] }, []]);
  });

  test('a label that fits images in two folders labels neither', async () => {
    const scan = await scanAll(scratch({ ...images('aaa-two/1.jpg', 'bbb/1.jpg'), 'labels/1.pts': pts(1) }));
    expect(scan.firstXs).toEqual({ 'aaa-two/1.jpg': [], 'bbb/1.jpg': [] });
    expect(scan.skipped[0].reason).toMatch(/several folders/);
  });

  test("a tracker's output next to the chosen folder is not taken for labels", async () => {
    const folder = scratch({
      ...images('photos/a.jpg'),
      'out/a.pts': pts(1),
      'out.csv': 'file,x_0,y_0\na.jpg,1,2',
    });
    expect((await scanAll(join(folder, 'photos'))).firstXs).toEqual({ 'a.jpg': [] });
  });

  test("a database's unlabelled images take labels from a sibling folder", async () => {
    const stem = 'S900/001/S900_001_00000001';
    const scan = await scanAll(scratch({ [`images/${stem}.png`]: JPEG, [`pts/${stem}.pts`]: pts(3) }));
    expect(scan.frames).toMatchObject([{ subject: 'S900', faces: [{ landmarks: { points: { 0: 2 } } }] }]);
  });
});

test("an annotation file among a database's images labels them", async () => {
  const name = 'S900_001_00000001.png';
  const xml = `<annotations><image name="${name}"><points points="2,1;3,4"/></image></annotations>`;
  const { frames } = await scanAll(scratch({ [`S900/001/${name}`]: JPEG, 'S900/001/x.xml': xml }));
  expect(frames).toMatchObject([{ subject: 'S900', faces: [{ landmarks: { points: { 0: 2 } } }] }]);
});

describe('subjects', () => {
  const identities = async (names, options?) =>
    (await scanAll(scratch(images(...names)), options)).frames.map(({ subject, sequence }) => [
      subject,
      sequence,
    ]);

  test('come from folders that do not merely name a kind of file or a split', async () => {
    expect(
      await identities(['a.jpg', '=1+1/a.jpg', 'aaa/a.jpg', 'train/images/人脸/day 1/cam/a.jpg']),
    ).toEqual([
      [undefined, undefined],
      ['=1+1', undefined],
      ['aaa', undefined],
      ['人脸', 'day 1/cam'],
    ]);
  });

  test('a pattern comes before folders, and its other fields are metadata', async () => {
    const folder = scratch(images('day1/p07_smile_a_1.jpg'));
    const { frames } = await scanAll(folder, { pattern: '{day}/p{subject}_{sequence}_*' });
    expect(frames[0]).toMatchObject({ subject: '07', sequence: 'smile', metadata: { day: 'day1' } });
    expect((await scanAll(folder, { pattern: '{subject}-*' })).skipped[0].reason).toMatch(/No file matches/);
  });
});
