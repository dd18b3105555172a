import { statSync } from 'node:fs';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { ScoreAccumulator, type Scores } from '../src/core/metrics/scores.ts';
import { boxOfLabel } from '../src/core/models/sdm/train/face-crop.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { face49, face68 } from '../src/core/shapes/face-schemes.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { listed, peer, ROUNDS, trainDlibOnce, TRAINED_DLIB } from './peers.ts';
import type { TrainedPreset } from './presets.ts';
import { atLeast, atMost, median, type BenchRow } from './row.ts';
import { readWild, type WildFace } from './wild.ts';

/** Times dlib's speed. */
const TARGETS: Record<string, { alignment?: number; training?: number } | undefined> = {
  accurate: { alignment: 1 },
  fast: { alignment: 4, training: 50 },
};
const MOST_MEGABYTES = 10;

function scoresOf(test: WildFace[], scheme: string, shapes: number[][][]): Scores {
  const accumulator = new ScoreAccumulator([face49.id]);
  test.forEach(({ label }, i) =>
    accumulator.add(
      [{ scheme: face49.id, points: label }],
      [shapes[i]!.map((points) => ({ scheme, points: Float64Array.from(points) }))],
    ),
  );
  return accumulator.results()[0]!;
}

/** From decoded pixels and a box to landmarks: copying the image in, locating and judging are all counted. */
function millisecondsAFace(file: string, faces: WildFace[], images: GreyImage[], refine = false): number {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const tracker = new Tracker(kernels, loadDetector(kernels), openModel(file), { wanted: 'largest', refine });
  const round = (): number => {
    const start = performance.now();
    faces.forEach(({ box }, i) => tracker.track(unwarped(pyramid.load(images[i]!)), { boxes: [box] }));
    return (performance.now() - start) / faces.length;
  };
  return median(Array.from({ length: ROUNDS }, round));
}

/** All align wild/test from its supplied boxes on one core, one after the other. */
export async function* benchAgainstPeers(
  faces: string,
  trained: Map<string, TrainedPreset>,
): AsyncGenerator<BenchRow> {
  const training = await trainDlibOnce(faces);
  const test = await readWild(faces, 'test');
  const aligned = peer('align', test.map(listed));
  const dlib = median(aligned.milliseconds);
  yield {
    name: 'dlib: NME, supplied boxes',
    value: 100 * scoresOf(test, face49.id, aligned.shapes).nme!,
    unit: '%',
  };
  yield { name: 'dlib: alignment', value: dlib, unit: 'ms' };
  yield { name: 'dlib: training, CPU time (kept from the first run)', value: training.cpuSeconds, unit: 's' };
  yield { name: 'dlib: model', value: statSync(TRAINED_DLIB).size / 1e6, unit: 'MB' };
  const images = await Promise.all(test.map(({ frame }) => readGrey(frame.media)));
  for (const [preset, { file, cpuSeconds }] of trained) {
    const own = millisecondsAFace(file, test, images);
    yield { name: `${preset}: alignment`, value: own, unit: 'ms' };
    yield {
      name: `${preset}: alignment, refined`,
      value: millisecondsAFace(file, test, images, true),
      unit: 'ms',
    };
    yield atLeast(`${preset}: alignment against dlib`, dlib / own, 'x', TARGETS[preset]?.alignment);
    const speedUp = training.cpuSeconds / cpuSeconds;
    yield atLeast(`${preset}: training's CPU time against dlib`, speedUp, 'x', TARGETS[preset]?.training);
    yield atMost(`${preset}: model`, statSync(file).size / 1e6, 'MB', MOST_MEGABYTES);
  }

  const { failureRate } = scoresOf(test, face68.id, peer('find', test.map(listed)).shapes);
  yield {
    name: "dlib's shipped model: within 8 % NME, own detector",
    value: 100 * (1 - failureRate),
    unit: '%',
  };
  const found = peer('cascade', test.map(listed)).boxes.filter((boxes, i) =>
    boxOfLabel(
      boxes.map(([x, y, width, height]) => ({ x, y, width, height })),
      test[i]!.label,
    ),
  );
  yield { name: "OpenCV's cascade: faces found", value: (100 * found.length) / test.length, unit: '%' };
}
