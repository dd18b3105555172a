import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkInstallation } from './check-installation.ts';

interface PackContext {
  appOutDir: string;
  packager: { getResourcesDir(appOutDir: string): string };
}

/** No installer is made unless the packed command line works, away from the checkout's node_modules. */
export async function afterPack({ appOutDir, packager }: PackContext): Promise<void> {
  const app = mkdtempSync(join(tmpdir(), 'lineament-packed-'));
  try {
    cpSync(join(packager.getResourcesDir(appOutDir), 'app'), app, { recursive: true });
    const node = join(app, 'node_modules', 'node');
    const { bin } = createRequire(import.meta.url)(join(node, 'package.json')) as { bin: { node: string } };
    await checkInstallation([join(node, bin.node), join(app, 'out', 'main', 'lineament.js')], process.env);
  } finally {
    rmSync(app, { recursive: true, force: true, maxRetries: 10 });
  }
}
