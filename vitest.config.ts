import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Worker processes and threads started by a test then run from src, with no build.
    execArgv: ['--conditions=lineament-source'],
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node') },
    setupFiles: ['test/support/seed.ts'],
    // Vitest would leave one core free, and many tests wait for a browser or a process.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
