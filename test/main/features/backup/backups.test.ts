import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backUp, backUpIfDue, listBackups } from '../../../../src/main/features/backup/backups.ts';
import { restoreBackup } from '../../../../src/main/features/backup/restore.ts';
import { Library } from '../../../../src/main/store/library.ts';
import { databaseFile } from '../../../../src/main/store/paths.ts';
import { countFrames } from '../../../../src/main/store/selection.ts';
import { sendLabel } from '../../../support/editing.ts';
import { addFrames, faceJson, openLab, openLibrary, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';
import { listModel } from '../../../support/stored-models.ts';

test('a changed library is backed up at most hourly, and old backups thin out', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2030, 0, 1) });
  onTestFinished(() => void vi.useRealTimers());
  const library = openLibrary();
  const after = async (minutes: number, changed: boolean) => {
    vi.setSystemTime(Date.now() + minutes * 60_000);
    if (changed) library.write(() => {});
    await backUpIfDue(library);
    return listBackups(library.dir).length;
  };
  expect([
    await after(0, false),
    await after(0, true),
    await after(59, true),
    await after(2, false),
    await after(99, false),
  ]).toEqual([0, 1, 1, 2, 2]);
  const manual = await backUp(library.dir, 'manual');
  for (let i = 0; i < 20; i++) await after(12 * 60, true);
  const names = listBackups(library.dir).map(({ name }) => name);
  expect(names.at(-1)).toBe(manual);
  expect(names.slice(0, -1).map((name) => name.slice(8, 13))).toEqual([
    '11T02',
    '10T14',
    '10T02',
    '09T14',
    '08T14',
    '07T14',
    '06T14',
    '05T14',
  ]);
});

test('restoring under an open studio keeps the state it replaces, and reuses no id', async () => {
  const { api, library, frames } = openLab();
  const [frameId] = addFrames(library, 'set', people(1, 1));
  const name = await api.backups.create.mutate();
  const lost = await sendLabel(api, { frameId, faces: [faceJson(1)] });
  const { replaced } = await api.backups.restore.mutate({ name });
  expect(await frames()).toMatchObject([{ faces: [faceJson(0)] }]);
  expect((await sendLabel(api, { frameId, faces: [faceJson(2)] })).id).toBeGreaterThan(lost.id);
  await api.backups.restore.mutate({ name: basename(replaced) });
  expect(await frames()).toMatchObject([{ faces: [faceJson(1)] }]);
  expect(library.db.pragma('journal_mode', { simple: true })).toBe('wal');
  await expect(api.backups.remove.mutate({ name: '../library.sqlite' })).rejects.toThrow('no backup');
});

test('a restore brings back removed models, but a removed subject only when asked', async () => {
  const { api, dir, library, frames } = openLab();
  const ids = addFrames(library, 'set', people(2, 1));
  await listModel(library, 'generic', ids);
  await listModel(library, 'personal', [1], { subjectId: 1 });
  const name = await api.backups.create.mutate();
  await api.models.remove.mutate({ model: 'generic' });
  await api.subjects.remove.mutate({ subjectId: 1, keepBackups: true });
  const contents = (folder: string) =>
    readdirSync(join(dir, folder)).map((file) => readFileSync(join(dir, folder, file), 'utf8'));

  expect(await api.backups.restore.mutate({ name })).toMatchObject({ removedAgain: ['a'] });
  expect(await frames()).toMatchObject([{ subject: 'b' }]);
  expect([contents('models'), contents('backups/models')]).toEqual([['generic'], ['generic']]);
  await api.backups.restore.mutate({ name, withRemoved: true });
  expect(await api.backups.restore.mutate({ name })).toMatchObject({ removedAgain: [] });
  expect(await frames()).toHaveLength(2);

  for (const backup of listBackups(dir)) await api.backups.remove.mutate({ name: backup.name });
  expect(contents('backups/models')).toEqual([]);
});

async function backedUp() {
  const dir = scratch();
  const library = new Library(dir);
  addFrames(library, 'set', people(20, 50));
  const name = await backUp(dir, 'manual');
  library.close();
  return { dir, name, file: databaseFile(dir) };
}

test.each([
  ['its header', (bytes: Buffer) => bytes.fill(7, 0, 200)],
  ['its middle', (bytes: Buffer) => bytes.fill(7, bytes.length / 2, bytes.length - 8192)],
  ['its end', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ['all of it', (bytes: Buffer) => bytes.subarray(0, 0)],
])('a database that lost %s is restored, and kept aside', async (_, damage) => {
  const { dir, file } = await backedUp();
  const damaged = damage(readFileSync(file));
  writeFileSync(file, damaged);
  const { replaced } = await restoreBackup(dir);
  expect(readFileSync(join(replaced, 'library.sqlite')).equals(damaged)).toBe(true);
  const library = openLibrary(dir);
  expect(countFrames(library, { labelled: true })).toBe(1000);
  expect(addFrames(library, 'later', people(1, 1))[0]).toBeGreaterThan(1_000_000);
});

test('a deleted database is not quietly replaced by an empty one', async () => {
  const { dir, file } = await backedUp();
  rmSync(file);
  expect(() => new Library(dir)).toThrow('backup restore');
  await restoreBackup(dir);
  expect(countFrames(openLibrary(dir), {})).toBe(1000);
});

test.each([(bytes: Buffer) => bytes.fill(7, bytes.length / 2), (bytes: Buffer) => bytes.subarray(0, 0)])(
  'a damaged backup is refused before anything changes',
  async (damage) => {
    const { dir, name, file } = await backedUp();
    const backup = join(dir, 'backups', name);
    writeFileSync(backup, damage(readFileSync(backup)));
    const before = readFileSync(file);
    await expect(restoreBackup(dir)).rejects.toThrow('is damaged. Choose another');
    expect(readFileSync(file).equals(before)).toBe(true);
  },
);
