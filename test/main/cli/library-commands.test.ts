import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createProgram } from '../../../src/main/cli/program.ts';
import { addFrames, addRun, cli, face, openLibrary, people, startCli } from '../../support/lab.ts';
import { franck } from '../../support/pictures.ts';
import { JPEG, pts } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

/** Runs commands in this process, which is quicker, and returns what they print. */
function commandsOn(dir: string) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  return async (line: string) => {
    await createProgram().parseAsync([...line.split(' '), '--library', dir], { from: 'user' });
    const printed = log.mock.lastCall![0];
    return line.includes('--json') ? JSON.parse(printed) : printed;
  };
}

test('import reports as JSON on stdout, and export writes a selection back as it came', async () => {
  const files = scratch({
    'a/1.jpg': JPEG,
    'a/1.pts': pts(1),
    'b/1.jpg': JPEG,
    'b/1.pts': pts(5),
    'b/2.jpg': JPEG,
    'b/3.jpg': '',
  });
  const [library, out] = [join(scratch(), 'lab'), join(scratch(), 'out')];
  const { code, stdout } = await cli('import', files, '--library', library, '--name', 'set', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { images: 3, labelled: 2, subjects: 2, skipped: 1, skippedFiles: [{ file: 'b/3.jpg' }] },
  ]);
  expect(readdirSync(join(library, 'backups'))).toHaveLength(1);
  expect(
    (await cli('export', 'set', '--library', library, '--format', 'pts', '--out', out, '--subject', 'a'))
      .code,
  ).toBe(0);
  expect(readFileSync(join(out, 'a/1.pts'), 'utf8')).toBe(pts(1));
  expect(existsSync(join(out, 'b'))).toBe(false);
});

test('a mistake gets one line and a non-zero exit, and makes no library', async () => {
  const library = join(scratch(), 'misspelt');
  const failures = await Promise.all([
    cli('export', 'set', '--library', library, '--format', 'pts', '--out', library),
    cli('track', franck, '--out', library, '--split', 'test'),
  ]);
  expect(failures).toEqual([
    { code: 1, stdout: '', stderr: expect.stringMatching(/^error: There is no library in .*\n$/) },
    { code: 1, stdout: '', stderr: expect.stringMatching(/^error: --split .* needs --library.\n$/) },
  ]);
  expect(existsSync(library)).toBe(false);
});

test.skipIf(process.platform === 'win32')('Ctrl+C cancels a job, even when it arrives twice', async () => {
  const library = openLibrary();
  const path = franck.replace(/_\d+\.jpg/, '.mp4');
  addFrames(
    library,
    'clip',
    Array.from({ length: 4000 }, (_, frame) => ({ name: 'franck.mp4', media: { path, frame } })),
    join(path, '..'),
  );
  const { child, output, ended } = startCli(['track', 'clip', '--library', library.dir]);
  await vi.waitUntil(() => output.stderr.includes('Tracking'), { timeout: 100_000 });
  child.kill('SIGINT');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130, stdout: '' });
  expect(library.value('SELECT state FROM jobs')).toBe('cancelled');
});

test('frames are chosen by names, and a misspelt one is an error', async () => {
  const library = openLibrary();
  addFrames(
    library,
    'one',
    people(4, 3).map((frame, i) => ({ ...frame, metadata: { yaw: 15 * (i % 3) - 15, camera: `0${i % 3}` } })),
  );
  addFrames(library, 'two', [{ name: 'x\x1b[2J.jpg', subject: 'a' }]);
  const run = commandsOn(library.dir);
  const total = async (options: string) => (await run(`frames ${options} --json`)).total;

  await run('mark tag beard one --subject a --subject b');
  await run('mark group glasses=yes one --where yaw=0..');
  await run('mark excluded --frame 1');
  await run('mark split test --subject one/b');
  await run('filters save bearded one --tag beard');
  const choices = [
    '--filter bearded',
    '--filter bearded --with-excluded',
    '--group glasses=yes --split test',
    '--where camera=01',
    '--where yaw=-15',
    '--only excluded',
    'two',
  ];
  const totals = [];
  for (const options of choices) totals.push(await total(options));
  expect(totals).toEqual([5, 6, 2, 4, 3, 1, 1]);
  await run('mark excluded one --remove');
  await run('mark tag beard --subject b --remove');
  expect(await total('--filter bearded')).toBe(3);

  await expect(run('frames --subject a')).rejects.toThrow('Write DATASET/a');
  await expect(run('frames one --tag bread')).rejects.toThrow('Known: beard');
  await expect(run('frames three')).rejects.toThrow('it has one, two');
  await expect(run('labels approve')).rejects.toThrow('Name a dataset');
  await expect(run('subjects remove b')).rejects.toThrow('--yes');
  expect(await run('frames two')).not.toContain('\x1b');

  await run('subjects merge two/a --into one/a');
  await run('subjects reassign one --search d/ --to c');
  expect((await run('subjects --json')).map(({ name, frames }) => [name, frames])).toEqual([
    ['a', 4],
    ['b', 3],
    ['c', 6],
  ]);
  expect(await run('split one --share x=1 --share y=2')).toMatch(/^test: 1 subject[^]*--again/);
  expect(await run('split one --share x=1 --share y=2 --again')).toMatch(/^x: 1 subject.*\ny: 2 subjects/);
});

test('labels, runs and backups are managed from the command line', async () => {
  const library = openLibrary();
  const ids = addFrames(library, 'set', people(1, 2));
  addRun(library, ids, () => [face(0.5)]);
  const run = commandsOn(library.dir);
  expect(await run('compare 1')).toContain('7.07 %');
  const { name } = await run('backup create --json');
  expect(await run('labels approve set')).toBe('Approved 2 labels.');
  await run('labels revert 1');
  expect(await run('labels history 1')).toMatch(/5 \(current\) +imported +revert/);
  await run('runs remove 1');
  await run('datasets rename set renamed');
  expect([await run('runs'), await run('datasets --json')]).toMatchObject([
    'No runs.',
    [{ name: 'renamed' }],
  ]);
  await run(`backup restore ${name}`);
  expect([await run('runs --json'), await run('datasets --json')]).toMatchObject([
    [{ id: 1 }],
    [{ name: 'set' }],
  ]);
});
