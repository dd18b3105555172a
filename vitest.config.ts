import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/studio/**'] } },
      // A page's own timing can fail a browser test. The others, the fault tests above all, get one try.
      { extends: true, test: { name: 'studio', include: ['test/studio/*.test.ts'], retry: 1 } },
    ],
    // Worker processes and threads started by a test then run from src, with no build.
    execArgv: ['--conditions=lineament-source'],
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node') },
    setupFiles: ['test/support/seed.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
