import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { packageRoot } from '../installation.ts';

const DOWNLOAD_TIMEOUT_MS = 20_000;
const OPENING_TIMEOUT_MS = 30_000;

const require = createRequire(import.meta.url);

/** Its message ends the sentence "The window cannot open: ...". */
export class NoDesktop extends Error {}

function electronFolder(): string {
  try {
    return dirname(require.resolve('electron/package.json'));
  } catch {
    throw new NoDesktop('the npm package comes without Electron, which the installers have');
  }
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Electron's package holds no binary: it fetches one when it is first asked for its path. */
export function hasElectron(): boolean {
  const fetched = ['path.txt', 'dist'].every((name) => existsSync(join(electronFolder(), name)));
  return fetched || Boolean(process.env.ELECTRON_OVERRIDE_DIST_PATH);
}

/** The line of a crash report that names the cause, without Chromium's bracketed prefix. */
function causeIn(report: string): string | undefined {
  const lines = report.trim().split(/\r?\n/);
  const line =
    lines.find((one) => one.includes('FATAL')) ?? lines.find((one) => /error/i.test(one)) ?? lines[0];
  return line?.replace(/^\[.*?\]\s*/, '') || undefined;
}

/** If the download is slow, it continues while the studio is served, and is ready for the next start. */
async function downloadElectron(): Promise<void> {
  console.error('Downloading Electron, once...');
  const installer = spawn(process.execPath, [join(electronFolder(), 'install.js')], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const finished = Promise.all([text(installer.stderr), once(installer, 'close')]);
  const outcome = await Promise.race([finished, delay(DOWNLOAD_TIMEOUT_MS, undefined, { ref: false })]);
  if (!outcome) {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => installer.kill());
    throw new NoDesktop('Electron is still downloading, and will be used from the next start');
  }
  if (!hasElectron()) throw new NoDesktop(`Electron could not be downloaded (${causeIn(outcome[0])})`);
}

function untilOpened(electron: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let report = '';
    const collect = (chunk: Buffer): void => void (report += chunk.toString());
    const fail = (cause: string): void => reject(new NoDesktop(`Electron did not start (${cause})`));
    const timer = setTimeout(() => {
      fail('it showed no window');
      electron.kill('SIGKILL');
    }, OPENING_TIMEOUT_MS).unref();
    electron.stderr!.on('data', collect);
    electron.stdout!.on('data', (chunk: Buffer) => {
      process.stdout.write(chunk);
      if (!chunk.includes(OPENED_LINE)) return;
      clearTimeout(timer);
      electron.stderr!.off('data', collect).pipe(process.stderr);
      resolve();
    });
    electron.on('error', (error) => fail(error.message));
    electron.on('close', (code, signal) => {
      if (code === 0 || electron.killed) resolve();
      else fail(causeIn(report) ?? signal ?? `exit code ${code}`);
    });
  });
}

/** Runs the desktop window until it is closed, and gives its exit code. Throws `NoDesktop` if it never opens. */
export async function runDesktop(libraryDir: string | undefined): Promise<number> {
  if (!hasDisplay()) throw new NoDesktop('there is no display');
  if (!hasElectron()) await downloadElectron();
  const library = libraryDir ? [`--library=${libraryDir}`] : [];
  const electron = spawn(require('electron') as string, [packageRoot(), ...library], {
    stdio: ['ignore', 'pipe', 'pipe'],
    // Editors built on Electron leave this set in their terminals.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  const closed = new Promise<number>((resolve) => electron.on('close', (code) => resolve(code ?? 1)));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => electron.kill());
  await untilOpened(electron);
  return closed;
}

/** What the desktop process prints once its window shows the studio. */
export const OPENED_LINE = 'Lineament is open.';
