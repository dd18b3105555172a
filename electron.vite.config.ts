import { chmodSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { NONCE_PLACEHOLDER } from './src/main/serve/site.ts';

export default defineConfig({
  main: {
    plugins: [{ name: 'executable-launcher', writeBundle: () => chmodSync('out/main/lineament.js', 0o755) }],
    build: {
      target: 'node24',
      rolldownOptions: {
        input: {
          lineament: 'src/main/launcher.ts',
          cli: 'src/main/cli/main.ts',
          desktop: 'src/main/desktop/main.ts',
          worker: 'src/worker/process.ts',
          thread: 'src/worker/threads/thread.ts',
        },
      },
    },
  },
  renderer: {
    plugins: [react()],
    html: { cspNonce: NONCE_PLACEHOLDER },
    build: {
      // `serve` shows the same pages in whichever browser the user has.
      target: 'chrome122',
      cssTarget: ['chrome122', 'firefox131', 'safari18'],
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
    },
  },
});
