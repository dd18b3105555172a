import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { HaarCascades } from '../core/detection/haar-cascade.ts';
import { createKernels, type Kernels } from '../core/kernels/kernels.ts';

const require = createRequire(import.meta.url);
let compiled: WebAssembly.Module | undefined;

export function resourcePath(...parts: string[]): string {
  return join(dirname(require.resolve('#package')), 'resources', ...parts);
}

export function loadKernels(memory?: WebAssembly.Memory): Kernels {
  compiled ??= new WebAssembly.Module(readFileSync(resourcePath('generated', 'kernels.wasm')));
  return createKernels(compiled, memory);
}

export function loadHaarCascades(): HaarCascades {
  return JSON.parse(readFileSync(resourcePath('generated', 'cascades.json'), 'utf8')) as HaarCascades;
}
