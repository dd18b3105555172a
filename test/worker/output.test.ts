import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWholeFile } from '../../src/files/output-file.ts';
import { RECORD_NAME } from '../../src/files/output-record.ts';
import { writeWholeFolder } from '../../src/worker/output.ts';
import { scratch } from '../support/scratch.ts';

const tree = (folder) =>
  readdirSync(folder, { recursive: true })
    .map(String)
    .filter((name) => !name.endsWith(RECORD_NAME))
    .sort();
const text = (...parts) => readFileSync(join(...parts), 'utf8');

test('a file appears only when it is whole, with text and bytes in order', async () => {
  const folder = scratch();
  await writeWholeFile(join(folder, 'new/a.txt'), {}, async (file) => {
    file.write('a'.repeat(300_000));
    file.write('b');
    file.write(Buffer.from('c'));
    expect(tree(folder)).not.toContain('new');
  });
  expect([tree(folder), text(folder, 'new/a.txt').slice(299_999)]).toEqual([['new', 'new/a.txt'], 'abc']);
});

test('a failure leaves the old file and nothing else', async () => {
  const folder = scratch({ 'a.txt': 'old' });
  const failing = (write) => async (output) => {
    write(output);
    throw new Error('Stopped.');
  };
  const options = { overwrite: true };
  await expect(
    writeWholeFile(
      join(folder, 'a.txt'),
      options,
      failing((file) => file.write('new')),
    ),
  ).rejects.toThrow('Stopped.');
  for (const target of [folder, join(folder, 'x/y')]) {
    await expect(
      writeWholeFolder(
        target,
        options,
        failing((out) => out.add('b.txt', 'new', '')),
      ),
    ).rejects.toThrow('Stopped.');
  }
  expect([tree(folder), text(folder, 'a.txt')]).toEqual([['a.txt'], 'old']);
});

test('files join a folder that exists, and replace an earlier output only if asked', async () => {
  const folder = scratch({ 's/keep.jpg': '' });
  await writeWholeFolder(folder, {}, async (out) => out.add('s/a.pts', 'old', ''));
  const fill = async (out) => ['b.pts', 's/a.pts'].map((name) => out.add(name, 'new', name));
  await expect(writeWholeFolder(folder, {}, fill)).rejects.toThrow(/a\.pts already exists/);
  expect(tree(folder)).toEqual(['s', 's/a.pts', 's/keep.jpg']);
  await writeWholeFolder(folder, { overwrite: true }, fill);
  expect([tree(folder), text(folder, 's/a.pts')]).toEqual([['b.pts', 's', 's/a.pts', 's/keep.jpg'], 'new']);
});

test('a file that turns up meanwhile is kept, and what was already moved is taken back', async () => {
  const folder = scratch();
  const writing = writeWholeFolder(folder, {}, async (out) => {
    for (const name of ['a', 'b']) out.add(name, 'ours', name);
    writeFileSync(join(folder, 'b'), 'theirs');
  });
  await expect(writing).rejects.toThrow(/already exists/);
  expect([tree(folder), text(folder, 'b')]).toEqual([['b'], 'theirs']);
});

test('a name that is taken, or leads outside, is reported and not written', async () => {
  const folder = scratch();
  const answers = await writeWholeFolder(join(folder, 'out'), {}, async (out) => [
    out.add('a.pts', 'first', 'a.jpg'),
    out.add('a.pts', 'second', 'a.png'),
    out.add('../b.pts', '', 'b.jpg'),
  ]);
  expect(answers).toMatchObject([undefined, { file: 'a.png' }, { file: 'b.jpg' }]);
  expect([tree(folder), text(folder, 'out/a.pts')]).toEqual([['out', 'out/a.pts'], 'first']);
});
