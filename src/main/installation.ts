import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export function packageRoot(): string {
  return dirname(require.resolve('#package'));
}

export function packageVersion(): string {
  return (require('#package') as { version: string }).version;
}

export function workerScript(): string {
  return require.resolve('#worker');
}

/** The Node that the `node` package installs, whichever program we are running in. */
export function nodeRuntime(): string {
  const { bin } = require('node/package.json') as { bin: { node: string } };
  return join(dirname(require.resolve('node/package.json')), bin.node);
}
