/** Builds what the worker loads but git does not hold: the SIMD kernels and the Viola-Jones cascades. */
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { main as compile } from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { sync as writeFile } from 'write-file-atomic';
import type { HaarCascade } from '../src/core/detection/haar-cascade.ts';

const require = createRequire(import.meta.url);
const root = join(import.meta.dirname, '..');
const generated = join(root, 'resources', 'generated');

interface JsfeatCascade {
  size: [number, number];
  complexClassifiers: {
    threshold: number;
    simpleClassifiers: {
      features: [number, number, number, number, number][];
      threshold: number;
      left_val: number;
      right_val: number;
    }[];
  }[];
}

/** A call spills every vector register, and the compiler's own limit on inlining is too low to avoid them. */
function inlined(wasm: Uint8Array): Buffer {
  const module = binaryen.readBinary(wasm);
  const { SIMD128, RelaxedSIMD, Atomics, NontrappingFPToInt, SignExt, BulkMemory } = binaryen.Features;
  module.setFeatures(SIMD128 | RelaxedSIMD | Atomics | NontrappingFPToInt | SignExt | BulkMemory);
  binaryen.setAlwaysInlineMaxSize(150);
  module.optimize();
  return Buffer.from(module.emitBinary());
}

async function buildKernels(): Promise<void> {
  const flags = `--outFile kernels.wasm --optimizeLevel 3 --shrinkLevel 0 --noAssert --runtime stub
    --enable simd,relaxed-simd,threads --importMemory --sharedMemory --initialMemory 1 --maximumMemory 65536
    --noExportMemory --disableWarning 112`;
  const entry = join('src', 'core', 'kernels', 'assembly', 'index.ts');
  const { error } = await compile([entry, '--baseDir', root, ...flags.split(/\s+/)], {
    stderr: process.stderr,
    writeFile: (name, contents) => writeFile(join(generated, name), inlined(contents as Uint8Array)),
  });
  if (error) throw error;
}

function readCascade(name: string): HaarCascade {
  const source = readFileSync(require.resolve(`jsfeat/cascades/${name}.js`), 'utf8');
  const haar: Record<string, JsfeatCascade> = {};
  runInNewContext(source, { jsfeat: { haar } });
  const { size, complexClassifiers } = haar[name]!;
  return {
    size: size[0],
    stages: complexClassifiers.map(({ threshold, simpleClassifiers }) => ({
      threshold,
      stumps: simpleClassifiers.map((stump) => ({
        rectangles: stump.features,
        threshold: stump.threshold,
        below: stump.left_val,
        above: stump.right_val,
      })),
    })),
  };
}

function buildCascades(): void {
  const cascades = { frontal: readCascade('frontalface'), profile: readCascade('profileface') };
  writeFile(join(generated, 'cascades.json'), JSON.stringify(cascades));
  const credit = /^\/\*\*[^]*?\*\//.exec(
    readFileSync(require.resolve('jsfeat/cascades/frontalface.js'), 'utf8'),
  );
  const licence = readFileSync(require.resolve('jsfeat/LICENSE'), 'utf8');
  writeFile(
    join(generated, 'cascades.NOTICE.txt'),
    `cascades.json is converted from the npm package jsfeat, whose notices follow.\n\n${credit![0]}\n\n${licence}`,
  );
}

mkdirSync(generated, { recursive: true });
buildCascades();
await buildKernels();
