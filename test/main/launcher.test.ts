import { accessSync, constants, copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packageVersion } from '../../src/main/installation.ts';
import { launcher, startLineament } from '../support/built-app.ts';
import { bp4dFiles } from '../support/databases/bp4d.ts';
import { scratch } from '../support/scratch.ts';

/** A Node that is not the packaged one, so that the launcher has to hand over. */
function otherNode() {
  const path = join(scratch(), basename(process.execPath));
  copyFileSync(process.execPath, path, constants.COPYFILE_FICLONE);
  return path;
}

test('the launcher is executable, and passes on output and exit codes', async () => {
  accessSync(launcher, constants.X_OK);
  const node = otherNode();
  expect(await startLineament(['--version'], {}, node).ended).toMatchObject({
    code: 0,
    stdout: `${packageVersion()}\n`,
  });
  expect(await startLineament(['no-such-command'], {}, node).ended).toMatchObject({ code: 1, stdout: '' });
});

describe.skipIf(process.platform === 'win32')('a signal to the launcher', () => {
  test.each([
    ['SIGTERM', { code: 0 }],
    ['SIGKILL', { signal: 'SIGKILL' }],
  ] as const)('%s ends the command too', async (signal, outcome) => {
    const server = startLineament(['serve', '--library', scratch()], {}, otherNode());
    const address = await server.address();
    expect((await fetch(address)).status).toBe(200);
    server.child.kill(signal);
    expect(await server.ended).toMatchObject(outcome);
    await expect(fetch(address)).rejects.toThrow('fetch failed');
  });
});

test('the build keeps the thread that reads MAT 7.3, which starts from its own module', async () => {
  const args = ['import', scratch(await bp4dFiles()), '--library', scratch(), '--name', 'bp4d', '--json'];
  const { stdout } = await startLineament(args).ended;
  expect(JSON.parse(stdout).labelled).toBeGreaterThan(0);
});
