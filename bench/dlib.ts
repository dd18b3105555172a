import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ViolaJones } from '../src/core/detection/viola-jones.ts';
import { plainView } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { Scoreboard } from '../src/core/metrics/scoreboard.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadHaarCascades, loadKernels } from '../src/worker/resources.ts';
import { lineament, scratchFolder } from './command.ts';
import type { TrainedPreset } from './presets.ts';
import { atLeast, median, type BenchRow } from './row.ts';
import { readWild, type WildFace } from './wild.ts';

/** dlib, and the model that it takes twenty minutes of CPU to train, are kept here between runs. */
const CACHE = join(import.meta.dirname, '../.cache/dlib');
const PYTHON = join(CACHE, 'env/bin/python');
const ROUNDS = 7;

function listed({ frame, box, label }: WildFace): object {
  return { file: frame.media.path, box: [box.x, box.y, box.width, box.height], points: [...label] };
}

export function peer<Result>(action: 'train' | 'align' | 'process', faces: object[]): Result {
  const list = join(CACHE, 'faces.json');
  writeFileSync(list, JSON.stringify({ faces, mirror: face49.mirror, rounds: ROUNDS }));
  const args = [join(import.meta.dirname, 'dlib_peer.py'), action, list, join(CACHE, 'face49.dat')];
  return JSON.parse(execFileSync(PYTHON, args, { encoding: 'utf8', maxBuffer: 2 ** 26 })) as Result;
}

export async function prepareDlib(faces: string): Promise<{ cpuSeconds: number }> {
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(PYTHON)) {
    console.error('Installing dlib 20 with micromamba.');
    execFileSync('micromamba', ['create', '-yq', '-p', join(CACHE, 'env'), '-c', 'conda-forge', 'dlib=20']);
  }
  const record = join(CACHE, 'training.json');
  if (!existsSync(record)) {
    console.error('Training dlib, once.');
    writeFileSync(record, JSON.stringify(peer('train', (await readWild(faces, 'train')).map(listed))));
  }
  return JSON.parse(readFileSync(record, 'utf8')) as { cpuSeconds: number };
}

/** From decoded pixels and a box to landmarks: copying the image in, locating and judging are all counted. */
function millisecondsAFace(file: string, faces: WildFace[], images: GreyImage[]): number {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const tracker = new Tracker(kernels, new ViolaJones(kernels, loadHaarCascades()), openModel(file), {
    wanted: 'largest',
  });
  const round = (): number => {
    const start = performance.now();
    faces.forEach(({ box }, i) => tracker.track(plainView(pyramid.load(images[i]!)), { boxes: [box] }));
    return (performance.now() - start) / faces.length;
  };
  return median(Array.from({ length: ROUNDS }, round));
}

/** Both align wild/test from its supplied boxes on one core, one after the other. */
export async function* benchDlib(
  faces: string,
  trained: Map<string, TrainedPreset>,
): AsyncGenerator<BenchRow> {
  const training = await prepareDlib(faces);
  const test = await readWild(faces, 'test');
  const { milliseconds, shapes } = peer<{ milliseconds: number[]; shapes: number[][] }>(
    'align',
    test.map(listed),
  );
  const board = new Scoreboard([face49.id]);
  test.forEach(({ label }, i) =>
    board.add(
      [{ scheme: face49.id, points: label }],
      [[{ scheme: face49.id, points: Float64Array.from(shapes[i]!) }]],
    ),
  );
  yield { name: 'dlib: NME, supplied boxes', value: 100 * board.results()[0]!.nme!, unit: '%' };
  yield { name: 'dlib: alignment', value: median(milliseconds), unit: 'ms' };
  yield { name: 'dlib: training, CPU time (kept from the first run)', value: training.cpuSeconds, unit: 's' };
  const images = await Promise.all(test.map(({ frame }) => readGrey(frame.media)));
  for (const [preset, { file, cpuSeconds }] of trained) {
    const own = millisecondsAFace(file, test, images);
    const ratio = { name: `${preset}: alignment against dlib`, value: median(milliseconds) / own, unit: 'x' };
    yield { name: `${preset}: alignment`, value: own, unit: 'ms' };
    yield preset === 'fast' ? atLeast(ratio.name, ratio.value, ratio.unit, 2) : ratio;
    yield {
      name: `${preset}: training's CPU time against dlib`,
      value: training.cpuSeconds / cpuSeconds,
      unit: 'x',
    };
  }
}

/** CPU time from JPEG to landmarks on MUCT's 480 x 640 images. Ours is the whole command; dlib's omits loading. */
export async function* benchImages(faces: string): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  await prepareDlib(faces);
  const images = join(faces, 'muct', 'jpg');
  const files = readdirSync(images).map((name) => ({ file: join(images, name) }));
  const { milliseconds } = peer<{ milliseconds: number }>(
    'process',
    files.filter((_, i) => i % 7 === 0),
  );
  const { cpuSeconds } = await lineament(
    'track',
    images,
    '--model',
    'face49',
    '--out',
    join(folder.path, 'all.csv'),
  );
  const own = (1000 * cpuSeconds) / files.length;
  yield { name: 'dlib: file to landmarks', value: milliseconds, unit: 'ms' };
  yield { name: 'face49: file to landmarks', value: own, unit: 'ms' };
  yield { name: 'face49: file to landmarks against dlib', value: milliseconds / own, unit: 'x' };
}
