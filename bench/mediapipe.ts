/** Prints the CPU milliseconds of one pass of MediaPipe's 468-point network. It runs alone, since it needs globals. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { CACHE } from './peers.ts';
import { cpuMillisecondsOf } from './row.ts';

const FOLDER = join(CACHE, 'mediapipe');
const PACKAGES = ['@mediapipe/face_mesh@0.4.1657299874', '@litertjs/core@2.5.3'];
const ASSETS = join(FOLDER, 'node_modules/@mediapipe/face_mesh/face_mesh_solution_packed_assets');
const RUNTIME = join(FOLDER, 'node_modules/@litertjs/core');
const INPUT = [1, 192, 192, 3];
const PASSES = 20;

interface Tensor {
  delete(): void;
}

interface LiteRt {
  Tensor: new (values: Float32Array, shape: number[]) => Tensor;
  loadLiteRt(folder: string): Promise<unknown>;
  loadAndCompile(model: Uint8Array, options: object): Promise<{ run(input: Tensor[]): Promise<Tensor[]> }>;
}

/** The runtime expects a web worker. */
function importScripts(file: string): void {
  const module = { exports: {} };
  const script = compileFunction(readFileSync(file, 'utf8'), ['module', 'exports', 'require', '__dirname']);
  script(module, module.exports, createRequire(file), dirname(file));
  Object.assign(globalThis, { ModuleFactory: module.exports });
}

if (!existsSync(RUNTIME))
  execFileSync('npm', ['install', '--ignore-scripts', '--prefix', FOLDER, ...PACKAGES]);
Object.assign(globalThis, { self: globalThis, importScripts });
const liteRt = (await import(pathToFileURL(join(RUNTIME, 'dist/index.js')).href)) as LiteRt;
await liteRt.loadLiteRt(join(RUNTIME, 'wasm'));
const [, start, end] = /face_landmark\.tflite", "start": (\d+), "end": (\d+)/
  .exec(readFileSync(`${ASSETS}_loader.js`, 'utf8'))!
  .map(Number);
const weights = new Uint8Array(readFileSync(`${ASSETS}.data`).subarray(start, end));
const network = await liteRt.loadAndCompile(weights, { accelerator: 'wasm' });
// A dense network takes as long whatever it is shown.
const input = new liteRt.Tensor(new Float32Array(INPUT.reduce((a, b) => a * b)).fill(0.5), INPUT);
const round = await cpuMillisecondsOf(async () => {
  for (let pass = 0; pass < PASSES; pass++) for (const output of await network.run([input])) output.delete();
});
console.log(round / PASSES);
