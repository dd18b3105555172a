import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backUp, removeBackup } from '../../src/main/features/backup/backups.ts';
import { restoreBackup } from '../../src/main/features/backup/restore.ts';
import { keepWithinLimit } from '../../src/main/features/browse/pictures.ts';
import { removeUnusedBases } from '../../src/main/features/models/model-bases.ts';
import { removeSubject } from '../../src/main/features/remove/removal.ts';
import { isLeased, removeLeaseFile, takeLease } from '../../src/main/jobs/lease.ts';
import { openOtherLibrary } from '../../src/main/store/database-copy.ts';
import { Library } from '../../src/main/store/library.ts';
import { databaseFile } from '../../src/main/store/paths.ts';
import { addFrames, face, faceJson, openLab, openLibrary, people } from '../support/lab.ts';
import { scratch } from '../support/scratch.ts';
import * as fs from 'node:fs';
import { sendLabel } from '../support/editing.ts';

const NFS = 0x6969n;
const drive = vi.hoisted(() => ({ type: undefined }));
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, statfsSync: (...args) => (drive.type ? { type: drive.type } : real.statfsSync(...args)) };
});

const tree = (folder) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();

test('a lab’s own files in the library’s folders outlast every kind of deletion', async () => {
  const own = [
    'models/1_baseline.pt',
    'models/1-best.model',
    'models/base-0123456789abcdef.model',
    'thumbnails/cat.jpg',
    'thumbnails/0/1.jpg',
    'thumbnails/0/1-256',
    'backups/models/1.pt',
    'backups/thesis.partial',
    'backups/results.sqlite',
    'removals/list.json',
    'dropped/old.partial/a.jpg',
    'leases/1',
  ];
  const library = openLibrary(scratch(Object.fromEntries(own.map((name) => [name, 'the lab’s']))));
  const { dir } = library;
  addFrames(library, 'set', people(2, 1));
  const name = await backUp(dir, 'manual');
  await removeSubject(library, 1);
  await restoreBackup(dir, name);
  await removeBackup(dir, name);
  await keepWithinLimit(dir, 1, 1);
  removeUnusedBases(library);
  removeLeaseFile(dir, 1);
  expect(tree(dir)).toEqual(expect.arrayContaining(own));
  expect(tree(dir).filter((file) => /\.lineament-|partial-|sqlite-.*\//.test(file))).toEqual([]);
});

test('the oldest thumbnails make room', async () => {
  const names = [1, 2, 3, 4].map((id) => `thumbnails/0/${id}-32`);
  const dir = scratch(
    Object.fromEntries(names.map((name) => [name, Buffer.alloc(40, '\x82\xa5stamp', 'latin1')])),
  );
  names.forEach((name, age) => fs.utimesSync(join(dir, name), age, age));
  await keepWithinLimit(dir, 40, 100);
  expect(tree(join(dir, 'thumbnails/0'))).toEqual(['3-32', '4-32']);
});

test('opening a library clears what kills left in it', () => {
  const left = [
    '.lineament-0123456789ab/a',
    'rendered/.lineament-0123456789ab/a',
    `backups/${randomUUID()}.partial-wal`,
  ];
  const { dir } = openLibrary(scratch(Object.fromEntries(left.map((name) => [name, '']))));
  expect(tree(dir).filter((name) => !name.startsWith('library.sqlite'))).toEqual(['backups', 'rendered']);
});

test('and what its killed export left outside it', () => {
  const [library, folder] = [openLibrary(), scratch({ '.lineament-0123456789ab/output': '' })];
  library.run(
    `INSERT INTO jobs (kind, title, request, state, created_at) VALUES ('export', '', ?, 'running', 0)`,
    JSON.stringify({ out: join(folder, 'new/out.json') }),
  );
  openLibrary(library.dir);
  expect(tree(folder)).toEqual([]);
});

test('another library is read whole, open or closed, and nothing is written beside it', () => {
  const [ours, theirs] = [openLibrary(), new Library(scratch())];
  addFrames(theirs, 'set', people(2, 1));
  const count = () => {
    const before = [tree(theirs.dir), fs.statSync(theirs.dir).mtimeMs];
    using copy = openOtherLibrary(ours.dir, databaseFile(theirs.dir));
    expect([tree(theirs.dir), fs.statSync(theirs.dir).mtimeMs]).toEqual(before);
    return copy.value('SELECT count(*) FROM frames');
  };
  expect(count()).toBe(2);
  theirs.close();
  expect(count()).toBe(2);
  expect(tree(ours.dir).filter((name) => !name.startsWith('library.sqlite'))).toEqual([]);
});

test('a read-only library is listed and exported, to a path in the home folder, and refuses changes', async () => {
  const [dir, home] = [scratch(), scratch({ 'data/labels.csv': 'by hand' })];
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const library = new Library(dir);
  addFrames(library, 'set', [{ name: 'a.jpg', subject: 'a', faces: [face(0)] }], join(home, 'data'));
  library.close();
  fs.chmodSync(databaseFile(dir), 0o444);
  const before = fs.readFileSync(databaseFile(dir));

  const { api, frames, resultOf, close } = openLab(dir);
  const exported = (out) =>
    resultOf(api.frames.export.mutate({ filter: {}, format: 'csv', out, overwrite: true }));
  expect(await frames()).toHaveLength(1);
  await exported('~/out.csv');
  await expect(exported('data/labels.csv')).rejects.toThrow('part of the dataset "set"');
  expect(tree(home)).toEqual(['data', 'data/labels.csv', 'out.csv']);
  await expect(sendLabel(api, { frameId: 1, faces: [faceJson(1)] })).rejects.toThrow('read-only');
  await expect(api.subjects.remove.mutate({ subjectId: 1 })).rejects.toThrow('read-only');
  await close();
  expect([tree(dir), fs.readFileSync(databaseFile(dir)).equals(before)]).toEqual([['library.sqlite'], true]);
});

test('a restore leaves a relinked dataset where it is now', async () => {
  const library = openLibrary();
  addFrames(library, 'set', people(1, 1), '/old');
  const name = await backUp(library.dir, 'manual');
  library.write(() => library.run(`UPDATE datasets SET root = '/new'`));
  await restoreBackup(library.dir, name);
  expect(library.value('SELECT root FROM datasets')).toBe('/new');
});

test.runIf(process.platform === 'linux')(
  'on a network drive a library has no write-ahead log, and all still works',
  async () => {
    const dir = scratch();
    new Library(dir).close();
    drive.type = NFS;
    onTestFinished(() => void (drive.type = undefined));
    const library = openLibrary(dir);
    addFrames(library, 'set', people(2, 1));
    const name = await backUp(dir, 'manual');
    addFrames(library, 'later', people(1, 1));
    await restoreBackup(dir, name);
    await removeSubject(library, 1);
    expect(library.values('SELECT id FROM frames')).toEqual([2]);
    const release = takeLease(dir, 1);
    expect(isLeased(dir, 1)).toBe(true);
    release();
    removeLeaseFile(dir, 1);
    expect(library.db.pragma('journal_mode', { simple: true })).toBe('delete');
    expect(tree(dir).filter((file) => /-(wal|shm|journal)$|leases./.test(file))).toEqual([]);
  },
);
