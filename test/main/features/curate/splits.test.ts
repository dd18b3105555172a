import { renameSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { splitSubjects } from '../../../../src/main/features/curate/splits.ts';
import { addFrames, openLab, people } from '../../../support/lab.ts';
import { flatPicture, paint, sharpOf } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

const HALVES = { train: 1, test: 1 };

function splitting(given = people(10, 2)) {
  const lab = openLab();
  if (given.length) addFrames(lab.library, 'set', given);
  const split = (request = {}) =>
    splitSubjects(lab.library, { filter: {}, shares: { train: 0.8, test: 0.2 }, seed: 1, ...request });
  const sides = async (filter = {}) => (await lab.frames(filter)).map(({ split }) => split);
  return { ...lab, split, sides };
}

test('subjects keep their splits and count toward the shares, until they are split again', async () => {
  const { api, library, split, sides } = splitting();
  await api.subjects.mark.mutate({ subjectIds: [1, 2], mark: { kind: 'split', value: 'test' } });
  expect(await split()).toMatchObject({
    splits: [
      { name: 'test', subjects: 2 },
      { name: 'train', subjects: 8 },
    ],
    notes: ['Already in a split, and left there: 2 subjects.'],
  });
  const before = await sides();
  expect(before.slice(0, 4)).toEqual(Array(4).fill('test'));

  addFrames(library, 'set', people(15, 2));
  expect((await split({ seed: 2 })).splits.map(({ subjects }) => subjects)).toEqual([3, 12]);
  expect((await sides()).slice(0, 20)).toEqual(before);
  expect(await split({ seed: 2, again: true })).toMatchObject({ kept: false, notes: [] });
  expect((await sides()).slice(0, 20)).not.toEqual(before);
});

test('a split under a filter moves and counts whole subjects and sequences', async () => {
  const loose = ['x/0.jpg', 'x/1.jpg'].map((name) => ({ name, sequence: 'x' }));
  const { split, sides } = splitting([...people(3, 2), ...loose] as any);
  const report = await split({ filter: { text: '0.jpg' }, shares: HALVES });
  expect(report.splits.map(({ frames }) => frames)).toEqual([4, 4]);
  expect(report.withoutSubject).toBe(2);
  expect(report.notes).toEqual([expect.stringMatching(/Outside the filter.*4 frames/)]);
  expect(await sides({ splits: ['test'] })).toHaveLength(4);
});

test('a frame keeps its split when it goes to a new subject, and a move between splits is reported', async () => {
  const { api, sides } = splitting(people(2, 3));
  await api.subjects.mark.mutate({ subjectIds: [1], mark: { kind: 'split', value: 'test' } });
  await api.subjects.mark.mutate({ subjectIds: [2], mark: { kind: 'split', value: 'train' } });
  const give = (frameIds: number[], subject: string | null) =>
    api.frames.reassign.mutate({ filter: { frameIds }, subject });
  expect(await give([1], 'new')).toEqual({ frames: 1, notes: [] });
  await give([2], null);
  expect(await give([3, 4], 'b')).toEqual({
    frames: 1,
    notes: ['1 frame moved from the split test to train.'],
  });
  expect((await sides()).slice(0, 3)).toEqual(['test', 'test', 'train']);
});

function picture(person: number, smiling = false) {
  return sharpOf(
    paint(96, 96, (x, y) => {
      const mouth = smiling && Math.abs(x - 48) < 7 && Math.abs(y - 69) < 3 ? 45 : 0;
      const waves = [1, 2, 3, 4, 5, 6].map((k) =>
        Math.sin(((x * k) / 23) * Math.sin(k * person) + (y * k) / 31 + person),
      );
      return Array(3).fill(115 + mouth + 15 * waves.reduce((a, b) => a + b));
    }),
  );
}

test('copies of a picture land on one side, whatever their names, encoding and order of splitting', async () => {
  const { api, resultOf, frames, split } = splitting([]);
  const blank = await flatPicture('png');
  const files = { first: {}, second: {} };
  for (let person = 1; person <= 8; person++) {
    const original = await picture(person).png().toBuffer();
    files.first[`s${person}/1.png`] = original;
    files.first[`s${person}/blank.png`] = blank;
    files.second[`t${9 - person}/1.jpg`] = await sharp(original).resize(70).jpeg({ quality: 60 }).toBuffer();
  }
  files.first['s2/misfiled.png'] = files.first['s1/1.png'];
  files.first['s3/smiling.png'] = await picture(3, true).png().toBuffer();
  const first = scratch(files.first);
  await resultOf(api.datasets.import.mutate({ path: first, name: 'first' }));
  await api.subjects.split.mutate({ filter: {}, shares: HALVES });
  await resultOf(api.datasets.import.mutate({ path: scratch(files.second), name: 'second' }));
  renameSync(first, `${first}-away`);
  const report = await api.subjects.split.mutate({ filter: { datasetIds: [2] }, shares: HALVES, seed: 7 });
  renameSync(`${first}-away`, first);
  expect(report.notes[0]).toBe('Put with copies of their pictures that were split earlier: 8 subjects.');

  for (const seed of [1, 2, 3]) {
    const side = Object.fromEntries((await frames()).map(({ subject, split }) => [subject, split]));
    for (let person = 1; person <= 8; person++) expect(side[`t${9 - person}`]).toBe(side[`s${person}`]);
    expect(side.s1).toBe(side.s2);
    expect(new Set(Object.values(side))).toEqual(new Set(['train', 'test']));
    await split({ shares: HALVES, again: true, seed });
  }

  // The smile leaves the hash all but unchanged, yet makes another photo.
  await resultOf(api.duplicates.find.mutate({ filter: {}, distance: 7 }));
  const { groups } = await api.duplicates.list.query({});
  expect(groups.filter(({ exact }) => !exact)).toHaveLength(8);
  expect(groups.flatMap((group) => group.frames.map(({ name }) => name))).not.toContain('s3/smiling.png');
});

test('identical files stay together unread, but videos that only begin alike do not', async () => {
  const stills = people(4, 1).map((frame, i) => ({ ...frame, checksum: i % 2 }));
  const { library, split, sides } = splitting(stills);
  await split({ shares: HALVES });
  const [a, b, c, d] = await sides();
  expect([c, d, a === b]).toEqual([a, b, false]);

  const video = (subject: string) =>
    [0, 1, 2].map((frame) => ({
      name: `${subject}.mp4`,
      subject,
      media: { path: `/nowhere/${subject}.mp4`, frame },
    }));
  addFrames(library, 'videos', [...video('p'), ...video('q')]);
  const share = (frame: number) =>
    library.write(() =>
      library.run(`UPDATE frames SET digest = 'same' || video_frame WHERE video_frame = ?`, frame),
    );
  const request = { filter: { datasetIds: [2] }, shares: HALVES, again: true };
  share(0);
  expect((await split(request)).splits.map(({ subjects }) => subjects)).toEqual([1, 1]);
  share(1);
  await expect(split(request)).rejects.toThrow('Those who share a picture count as one');
});
