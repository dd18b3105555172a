import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './peers.ts';

const ROOT = join(import.meta.dirname, '..');
/** The studio is left out, since it may need packages that have gone. */
const CONFIG = `import whole from './electron.vite.config.ts';\nexport default { main: whole.main };\n`;

/** Builds the command line of an earlier commit, once, with today's packages, and gives its launcher. */
export function earlierRelease(commit: string): string {
  const cwd = join(CACHE, commit);
  const launcher = join(cwd, 'out/main/lineament.js');
  if (existsSync(launcher)) return launcher;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  execFileSync('git', ['archive', '--output', join(cwd, 'source.tar'), commit], { cwd: ROOT });
  execFileSync('tar', ['-xf', 'source.tar'], { cwd });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'main.config.ts'), CONFIG);
  execFileSync(process.execPath, ['scripts/build-resources.ts'], { cwd });
  const build = ['build', '--config', 'main.config.ts', '--ignoreConfigWarning'];
  execFileSync(join(ROOT, 'node_modules/.bin/electron-vite'), build, { cwd });
  return launcher;
}
