import { globSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUp, removeBackup } from '../../../src/main/features/backup/backups.ts';
import { restoreBackup } from '../../../src/main/features/backup/restore.ts';
import { recordFrame, startRecording } from '../../../src/main/features/live/recordings.ts';
import { removeDataset, removeSubject } from '../../../src/main/features/remove/removal.ts';
import { checkedFrame } from '../../../src/main/features/sources/sources.ts';
import { datasetById } from '../../../src/main/store/datasets.ts';
import { Library } from '../../../src/main/store/library.ts';
import { addFrames, openLibrary, people } from '../../support/lab.ts';
import { scratch } from '../../support/scratch.ts';
import { listModel } from '../../support/stored-models.ts';

const record = (library: Library, datasetId = 1) =>
  recordFrame(library, { datasetId, seconds: 0 }, Buffer.from('a face'), { face: undefined, note: '' });
const pictures = ({ dir }: Library) => globSync('recordings/*/*', { cwd: dir });

async function recorded(library = openLibrary()) {
  await record(library, startRecording(library, {}).datasetId);
  return library;
}

test('a library that was moved finds its own pictures, after a restore too, and deletes them with their subject', async () => {
  const [from, to] = ['from', 'to'].map((name) => join(scratch(), name));
  const first = await recorded(new Library(from));
  const { datasetId } = startRecording(first, {});
  addFrames(first, 'outside', people(1, 1), '/elsewhere/recordings/1');
  await backUp(from, 'manual');
  first.close();
  renameSync(from, to);
  const library = openLibrary(to);
  expect(await checkedFrame(library, 1)).toMatchObject({ missing: 0 });
  expect(datasetById(library, datasetId + 1).root).toMatch(/elsewhere/);
  await restoreBackup(to);
  expect(await checkedFrame(library, 1)).toMatchObject({ missing: 0 });
  await removeSubject(library, 1);
  expect(pictures(library)).toEqual([]);
});

test('a removed dataset’s own pictures stay for as long as a backup needs them', async () => {
  const library = await recorded(await recorded());
  const earlier = await backUp(library.dir, 'manual');
  const { backup } = await removeDataset(library, 1);
  await removeBackup(library.dir, backup);
  expect(pictures(library)).toHaveLength(2);
  await removeBackup(library.dir, earlier);
  expect(pictures(library)).toHaveLength(1);
  expect(readdirSync(datasetById(library, 2).root)).toHaveLength(1);
});

test('a lab’s own folder of recordings beside the database is never touched', async () => {
  const library = openLibrary(scratch({ 'recordings/monday/a.jpg': 'a source file' }));
  addFrames(library, 'set', [{ name: 'a.jpg', subject: 'a' }], join(library.dir, 'recordings/monday'));
  await removeSubject(library, 1);
  await removeBackup(library.dir, (await removeDataset(library, 1)).backup);
  expect(pictures(library)).toHaveLength(1);
});

test('a backup that cannot be read may need any picture', async () => {
  const library = await recorded();
  writeFileSync(join(library.dir, 'backups', await backUp(library.dir, 'manual')), 'damaged'.repeat(99));
  await removeBackup(library.dir, (await removeDataset(library, 1)).backup);
  expect(pictures(library)).toHaveLength(1);
});

test('pictures that a restore left without a frame go with their subject', async () => {
  const library = await recorded();
  const backup = await backUp(library.dir, 'manual');
  await record(library);
  await restoreBackup(library.dir, backup);
  await removeSubject(library, 1);
  expect(pictures(library)).toEqual([]);
});

test('nothing stays of a subject who is being recorded while they are removed', async () => {
  const library = await recorded();
  const recording = (async () => {
    for (;;) await record(library);
  })();
  await Promise.all([removeSubject(library, 1), expect(recording).rejects.toThrow('Start a new recording')]);
  expect([library.values('SELECT id FROM frames'), pictures(library)]).toEqual([[], []]);
});

test('nor does a personal model that is finished meanwhile', async () => {
  const library = openLibrary();
  addFrames(library, 'set', people(1, 5000));
  const removal = removeSubject(library, 1);
  await listModel(library, 'late', [], { subjectId: 1 });
  expect((await removal).personalModels).toEqual(['late']);
  expect(globSync('models/*', { cwd: library.dir })).toEqual([]);
});
