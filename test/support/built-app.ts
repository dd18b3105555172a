import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const launcher = fileURLToPath(new URL('../../out/main/lineament.js', import.meta.url));

/** Starts the built `lineament`, and stops it when the running test ends. */
export function startLineament(args: string[], env: NodeJS.ProcessEnv = {}, node = process.execPath) {
  const child = spawn(node, [launcher, ...args], { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const address = () =>
    vi.waitFor(
      () => {
        const printed = /^http:\S+$/m.exec(output.stdout);
        if (!printed) throw new Error(`No address was printed. ${output.stderr}`);
        return new URL(printed[0]);
      },
      { timeout: 60_000 },
    );
  return { child, output, ended, address };
}
