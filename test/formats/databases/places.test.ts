import { join, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Frame } from '../../../src/core/records/frame.ts';
import { bp4dFiles } from '../../support/databases/bp4d.ts';
import { bu3dfeFiles } from '../../support/databases/bu3dfe.ts';
import { ckPlusFiles } from '../../support/databases/ck-plus.ts';
import { under } from '../../support/databases/common.ts';
import { multiPieFiles } from '../../support/databases/multi-pie.ts';
import { utMultiviewFiles } from '../../support/databases/ut-multiview.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const databases = [
  {
    name: 'Multi-PIE',
    files: multiPieFiles,
    subject: 'data/session02/multiview/002',
    frames: 24,
    labelled: 18,
  },
  { name: 'CK+', files: ckPlusFiles, subject: 'cohn-kanade-images/S901', frames: 12, labelled: 12 },
  { name: 'BU-3DFE', files: async () => bu3dfeFiles(), subject: 'F0001', frames: 3, labelled: 3 },
  { name: 'BP4D', files: bp4dFiles, subject: 'Sequences(2D+3D)/M002', frames: 8, labelled: 6 },
  { name: 'BP4D+', files: () => bp4dFiles({ plus: true }), subject: '2D+3D/M002', frames: 8, labelled: 6 },
  { name: 'UT Multi-view', files: utMultiviewFiles, subject: 's01', frames: 16, labelled: 8 },
];

const nameless = (frames: Frame[]) => frames.map((frame) => ({ ...frame, name: '' }));

describe.each(databases)('$name', ({ name, files, subject, frames, labelled }) => {
  test("gives the same frames from its own folder, its parent and one subject's folder", async () => {
    const parent = scratch(under('人脸 data/db', await files()));
    const root = join(parent, '人脸 data/db');
    const whole = await scanAll(root);
    expect(whole.layouts).toEqual([name]);
    expect(whole.frames).toHaveLength(frames);
    expect(whole.frames.filter(({ faces }) => faces.length > 0)).toHaveLength(labelled);
    expect(new Set(whole.frames.map((frame) => frame.subject)).size).toBe(2);
    expect(whole.skipped).toHaveLength(name.startsWith('BP4D') ? 2 : 0);

    expect(nameless((await scanAll(parent)).frames)).toEqual(nameless(whole.frames));
    const own = whole.frames.filter(({ media }) => media.path.startsWith(join(root, subject) + sep));
    expect(own).not.toEqual([]);
    expect(nameless((await scanAll(join(root, subject))).frames)).toEqual(nameless(own));
  });

  test('opens no label file when told to ignore them', async () => {
    const spoilt = Object.entries(await files()).map(([file, content]) => [
      file,
      /\.(mat|txt|csv|bnd|wrl)$/.test(file) ? '!' : content,
    ]);
    const root = scratch(Object.fromEntries(spoilt));
    const ignoring = await scanAll(root, { ignoreLabels: true });
    expect(ignoring.frames.map(({ faces }) => faces.length)).toEqual(Array(frames).fill(0));
    expect(ignoring.skipped).toEqual([]);

    const reading = await scanAll(root);
    expect(reading.frames.map(({ faces }) => faces.length)).toEqual(Array(frames).fill(0));
    expect(reading.skipped).not.toEqual([]);
  });

  test("keeps a lab's own pictures that lie among or below the database's", async () => {
    const own = await files();
    const folder = Object.keys(own)[0].replace(/[^/]+$/, '');
    const inImages = name === 'UT Multi-view' ? `${folder}images/` : folder;
    const root = scratch({ ...own, [`${inImages}mine.png`]: 'x', [`${inImages}more/a.png`]: 'x' });
    const names = (await scanAll(root)).frames.map((frame) => frame.name);
    expect(names).toEqual(expect.arrayContaining([`${inImages}mine.png`, `${inImages}more/a.png`]));
    expect(names).toHaveLength(frames + 2);
  });
});
