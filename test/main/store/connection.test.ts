import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { listBackups } from '../../../src/main/features/backup/backups.ts';
import { openDatabase } from '../../../src/main/store/connection.ts';
import { Library } from '../../../src/main/store/library.ts';
import { migrations } from '../../../src/main/store/migrations/index.ts';
import { databaseFile } from '../../../src/main/store/paths.ts';
import { addFrames, openLibrary, people, startScript } from '../../support/lab.ts';
import { scratch } from '../../support/scratch.ts';

test('a new library is made on first start, and commits durably', () => {
  const { db } = openLibrary(join(scratch(), 'new', 'lab'));
  const settings = ['journal_mode', 'synchronous', 'fullfsync', 'user_version'].map((name) =>
    db.pragma(name, { simple: true }),
  );
  expect(settings).toEqual(['wal', 2, 1, migrations.length]);
});

test('two processes can make one library at the same moment', async () => {
  const args = [scratch(), String(Date.now() + 1000)];
  const ended = await Promise.all([1, 2].map(() => startScript('test/support/library-maker.ts', args).ended));
  expect(ended.map(({ code, stderr }) => [code, stderr])).toEqual([
    [0, ''],
    [0, ''],
  ]);
});

test('a newer library is refused untouched', () => {
  const dir = scratch();
  openDatabase(databaseFile(dir), [...migrations, 'CREATE TABLE later (x)']).close();
  const before = readFileSync(databaseFile(dir));
  expect(() => new Library(dir)).toThrow('newer Lineament');
  expect(readFileSync(databaseFile(dir)).equals(before)).toBe(true);
  expect(readdirSync(dir)).toEqual(['library.sqlite']);
});

test('so is one whose process died with changes still in its log', () => {
  const [live, dir] = [scratch(), scratch()];
  const newer = openDatabase(databaseFile(live), [...migrations, 'CREATE TABLE later (x)']);
  const parts = ['', '-wal'];
  for (const part of parts) copyFileSync(databaseFile(live) + part, databaseFile(dir) + part);
  newer.close();
  const read = () => Buffer.concat(parts.map((part) => readFileSync(databaseFile(dir) + part)));
  const before = read();
  expect(() => new Library(dir)).toThrow('newer Lineament');
  expect(read().equals(before)).toBe(true);
});

test("another program's database, and a file that is none, are refused untouched", () => {
  const dir = scratch();
  new Database(databaseFile(dir)).exec('CREATE TABLE recipes (name)').close();
  const before = readFileSync(databaseFile(dir));
  expect(() => new Library(dir)).toThrow("another program's database");
  expect(readFileSync(databaseFile(dir)).equals(before)).toBe(true);

  const text = scratch({ 'library.sqlite': 'notes '.repeat(100) });
  expect(() => new Library(text)).toThrow('is damaged');
  expect(readFileSync(databaseFile(text), 'utf8')).toBe('notes '.repeat(100));
});

test('an upgrade is backed up first, and happens wholly or not at all', () => {
  const library = openLibrary();
  addFrames(library, 'set', people(2, 2));
  const file = library.db.name;
  const added = 'ALTER TABLE frames ADD COLUMN later TEXT';
  expect(() => openDatabase(file, [...migrations, added, 'NOT SQL'])).toThrow('syntax error');
  expect(library.db.pragma('user_version', { simple: true })).toBe(migrations.length);

  const upgraded = openDatabase(file, [...migrations, added]);
  expect(upgraded.prepare('SELECT count(*) FROM frames WHERE later IS NULL').pluck().get()).toBe(4);
  upgraded.close();
  expect(listBackups(library.dir)[0].reason).toBe('before-upgrade');
  expect(() => addFrames(library, 'more', people(1, 1))).toThrow('newer Lineament');
});

test('an upgrade parts two videos whose frames share positions, and leaves other datasets alone', () => {
  const dir = scratch();
  const old = openDatabase(databaseFile(dir), migrations.slice(0, 2));
  old.exec(
    `INSERT INTO datasets (name, root, source, options) VALUES ('mixed', '/', '', '{}'), ('sound', '/', '', '{}')`,
  );
  const insert = old.prepare(
    `INSERT INTO frames (dataset_id, name, video_frame, entry, position, bytes, modified_ms) VALUES (?, ?, ?, '', ?, 1, 1)`,
  );
  for (const frame of [0, 1, 2]) {
    for (const name of ['a', 'b']) insert.run(1, name, frame, frame);
    insert.run(2, 'c', frame, 2 * frame);
  }
  old.close();
  using library = new Library(dir);
  const order = library.values(
    'SELECT name || video_frame || position FROM frames ORDER BY dataset_id, position',
  );
  expect(order.join(' ')).toBe('a00 a11 a22 b03 b14 b25 c00 c12 c24');
});
