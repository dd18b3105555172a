import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { _electron } from 'playwright';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasDisplay, hasElectron, OPENED_LINE } from '../../../src/main/desktop/launch.ts';
import { packageRoot } from '../../../src/main/installation.ts';
import { createSite } from '../../../src/main/serve/site.ts';
import { stills } from '../../studio/studio.ts';
import { startLineament } from '../../support/built-app.ts';
import { scratch } from '../../support/scratch.ts';

// The workflow that is there to run this test must not pass by skipping it.
test.runIf(process.env.LINEAMENT_NEEDS_WINDOW || (hasElectron() && hasDisplay()))(
  'Electron shows the studio, sandboxed, and stays on it',
  async () => {
    const library = scratch();
    const app = await _electron.launch({
      args: [packageRoot(), '--library', library, `--user-data-dir=${scratch()}`],
    });
    onTestFinished(() => app.close());
    const page = await app.firstWindow();
    await page.getByRole('button', { name: 'Import a folder' }).click();
    expect(readdirSync(library)).not.toEqual([]);
    expect(await page.evaluate('typeof require + typeof process')).toBe('undefinedundefined');

    await app.evaluate(({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    }, library);
    await page.getByRole('button', { name: 'Folder…' }).click();
    await expect.poll(() => page.getByLabel('Folder or file').inputValue()).toBe(library);

    await page.keyboard.press('Escape');
    const photo = join(scratch({ 'face.jpg': stills[0]! }), 'face.jpg');
    await page.locator('input[type=file]').setInputFiles(photo);
    await page.getByRole('option', { name: 'face.jpg, predicted' }).waitFor();
    expect(readdirSync(library)).not.toContain('dropped');

    expect(await page.evaluate("window.open('lineament://other/')")).toBeNull();
    await page.evaluate("location.href = 'lineament://other/'");
    expect(await page.evaluate('location.host')).toBe('studio');

    const other = scratch();
    const reopened = app.waitForEvent('window');
    await app.evaluate(({ dialog, Menu }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
      Menu.getApplicationMenu()!.getMenuItemById('new-library')!.click();
    }, other);
    await (await reopened).getByRole('button', { name: 'Build the sample lab' }).waitFor();
    expect(page.isClosed()).toBe(true);
    expect(readdirSync(other)).toContain('library.sqlite');
  },
);

test("the site answers under the desktop's scheme", async () => {
  const site = createSite((request) => new Response(request.url));
  const page = await (await site(new Request('lineament://studio/'))).text();
  const script = await site(new Request(new URL(/src="(.+?)"/.exec(page)![1]!, 'lineament://studio/')));
  expect(script.headers.get('content-type')).toContain('javascript');
  await script.body?.cancel();
  expect(await (await site(new Request('lineament://studio/api/x'))).text()).toBe('lineament://studio/api/x');
});

describe.runIf(process.platform === 'linux')('`studio`', () => {
  const studio = (env: NodeJS.ProcessEnv, library = scratch()) =>
    startLineament(['studio', '--library', library], { DISPLAY: ':0', ...env });

  function standIn(script: string) {
    const folder = scratch({ electron: `#!/bin/sh\n${script}\n` });
    chmodSync(join(folder, 'electron'), 0o755);
    return { ELECTRON_OVERRIDE_DIST_PATH: folder };
  }

  async function reasonForServing(env: NodeJS.ProcessEnv) {
    const started = studio(env);
    expect((await fetch(await started.address())).status).toBe(200);
    return started.output.stderr;
  }

  test('serves where there is no display', async () => {
    expect(await reasonForServing({ DISPLAY: '', WAYLAND_DISPLAY: '' })).toContain('there is no display');
  });

  test('serves where the sandbox refuses', async () => {
    const refusal = standIn(
      'echo "[1:FATAL:setuid_sandbox_host.cc(1)] No usable sandbox" >&2; kill -TRAP $$',
    );
    expect(await reasonForServing(refusal)).toContain('Electron did not start (No usable sandbox)');
  });

  test.skipIf(hasElectron())('serves where Electron cannot be downloaded', async () => {
    const mirror = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
    onTestFinished(() => void mirror.close());
    await once(mirror, 'listening');
    const ELECTRON_MIRROR = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/`;
    const reason = await reasonForServing({ ELECTRON_MIRROR, electron_config_cache: scratch() });
    expect(reason).toMatch(/could not be downloaded .*404/);
  });

  test('hands the library to a window that opens, serves nothing, and ends as it ends', async () => {
    const library = join(scratch(), 'a library');
    const { code, stdout } = await studio(standIn(`echo "$2"; echo "${OPENED_LINE}"; exit 3`), library).ended;
    expect({ code, stdout }).toEqual({ code: 3, stdout: `--library=${library}\n${OPENED_LINE}\n` });
    expect(existsSync(library)).toBe(false);
  });
});
