import { join } from 'node:path';
import { labelledFramesIn } from '../scripts/data-sets.ts';
import { readAflw, type AflwFace } from '../scripts/head-model/aflw.ts';
import { pattern } from '../scripts/head-model/patterns.ts';
import { SCORE, type Head, type HeadModel } from '../src/core/detection/head.ts';
import { HeadDetector } from '../src/core/detection/head-detector.ts';
import { angleBetween } from '../src/core/head-geometry/angles.ts';
import { fitHead } from '../src/core/head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import type { HeadPose } from '../src/core/records/frame.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { CONFIDENT } from '../src/core/tracking/video/track.ts';
import { createFitter } from '../src/core/models/registry.ts';
import { FaceMeasurer } from '../src/worker/models/face-measurer.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { headFrame } from '../src/core/detection/head-frame.ts';
import { Random } from '../src/core/random.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../src/core/shapes/affine.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { boxCentre, type Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector, loadHeadModel } from '../src/worker/models/detector.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { greyOf, opened } from './degraded-copies.ts';
import { crowd, masked, overflowing, paste, turned, type Portrait } from './hard-pictures.ts';
import { photoPoser } from './posed-photos.ts';
import { atLeast, atMost, mean, type BenchRow } from './row.ts';

/** Every so many faces get hard copies. */
const STRIDE = 3;
const LARGE_PHOTOS = 10;
const CROWD_ROWS = [32, 32, 32, 40, 40, 50, 64, 80, 110, 160];
/** How far a head may lie from its label: in boxes, as a ratio of sizes, and in radians. */
const TOLERANCE = { shift: 0.3, ratio: 1.5, angle: Math.PI / 4 };

interface Outcome {
  isRight: boolean;
  isSure: boolean;
}

function offsetFrom(label: Shape, frame: Affine): { isPlaced: boolean; isAligned: boolean } {
  const move = compose(invert(headFrame(label, fitHead(label, face68)!)), frame);
  return {
    isPlaced:
      Math.hypot(move.x, move.y) < TOLERANCE.shift &&
      Math.abs(Math.log(scaleOf(move))) < Math.log(TOLERANCE.ratio),
    isAligned: Math.abs(angleOf(move)) < TOLERANCE.angle,
  };
}

export function isOn(label: Shape, head: Pick<Head, 'frame'>): boolean {
  const { isPlaced, isAligned } = offsetFrom(label, head.frame);
  return isPlaced && isAligned;
}

/** What `pose` gives for each picture. It may choose another person's head, which counts against it. */
export async function* aflwRows(model: HeadModel, faces: AflwFace[]): AsyncGenerator<BenchRow> {
  const poseOf = photoPoser(model);
  const found: { yaw: number; error: number; isPlaced: boolean }[] = [];
  for (const { media, landmarks, pose } of faces) {
    const face = poseOf(await readGrey(media));
    if (!face) continue;
    const { isPlaced } = offsetFrom(landmarks.points, similarity(face.box.width, 0, boxCentre(face.box)));
    found.push({ yaw: Math.abs(pose.yaw), error: angleBetween(pose, face.pose), isPlaced });
  }
  const placed = found.filter(({ isPlaced }) => isPlaced);
  const errorOf = (some: typeof found): number => mean(some.map(({ error }) => error));
  yield atLeast('AFLW: a head found', (100 * found.length) / faces.length, '%', 98);
  yield { name: 'AFLW: the labelled head found', value: (100 * placed.length) / faces.length, unit: '%' };
  yield atMost('AFLW: mean rotation error, of every head found', errorOf(found), '°', 7.5);
  yield { name: 'AFLW: mean rotation error, of the labelled heads', value: errorOf(placed), unit: '°' };
  for (const [from, to] of [
    [0, 30],
    [30, 60],
    [60, 90],
  ] as const) {
    const value = errorOf(placed.filter(({ yaw }) => yaw >= from && yaw < to));
    yield { name: `AFLW: the same, at yaws of ${from}° to ${to}°`, value, unit: '°' };
  }
}

/** What `track --measures pose` gives for the largest face, which may be another person's. A failed fit has no pose. */
async function* trackedPoseRows(faces: AflwFace[]): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const [pyramid, measurer] = [new Pyramid(kernels), new FaceMeasurer(kernels, ['pose'])];
  const tracker = new Tracker(kernels, loadDetector(kernels), openModel(DEFAULT_MODEL), {
    wanted: 'largest',
  });
  const errors: number[] = [];
  for (const { media, pose } of faces) {
    const image = unwarped(pyramid.load(await readGrey(media)));
    const [face] = tracker.track(image, { boxes: [] });
    const values = face && measurer.measure(image, face);
    if (values) errors.push(angleBetween(pose, values as unknown as HeadPose));
  }
  yield atLeast('AFLW, while tracking: a pose given', (100 * errors.length) / faces.length, '%', 98);
  yield atMost('AFLW, while tracking: mean rotation error', mean(errors), '°', 7.5);
}

/** What `track` gives, and as its control the detector alone, with no landmark fit to help it. */
export async function* hardPictureRows(model: HeadModel, portraits: Portrait[]): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const [pyramid, detector] = [new Pyramid(kernels), new HeadDetector(kernels, model)];
  const fitter = createFitter(
    kernels,
    { ...loadDetector(kernels), heads: detector },
    openModel(DEFAULT_MODEL),
  );
  const random = new Random(2);
  const inLargePhoto = async (portrait: Portrait): Promise<Portrait> => {
    const image = await greyOf(opened(await pattern(random)).resize(8000, 6000, { kernel: 'linear' }));
    return {
      image,
      label: await paste(image, portrait, 120, 200 + random.below(7600), 200 + random.below(5600)),
    };
  };
  const kinds: [string, (portrait: Portrait) => Portrait | Promise<Portrait>, number?][] = [
    ['as they are', (portrait) => portrait],
    ['masked', (portrait) => masked(portrait, 30 + random.below(220))],
    ['cut to 80 % of their width', (portrait) => overflowing(portrait, 0.8)],
    ['turned by 90°', (portrait) => turned(portrait, random.below(2) ? 1 : 3)],
    ['turned by 180°', (portrait) => turned(portrait, 2)],
    ['of 120 px in 48 megapixels', inLargePhoto, LARGE_PHOTOS],
  ];
  for (const [kind, copyOf, count] of kinds) {
    const outcomes: Record<'fitted' | 'alone', Outcome[]> = { fitted: [], alone: [] };
    for (const portrait of portraits.slice(0, count)) {
      const { image, label } = await copyOf(portrait);
      const [head] = detector.find(pyramid.load(image), 'largest');
      outcomes.alone.push({
        isRight: !!head && isOn(label, head),
        isSure: !!head && head.score >= SCORE.confident,
      });
      const [face] = fitter.find(unwarped(pyramid), 'largest');
      const rigid = face && fitHead(face.shape, face68);
      outcomes.fitted.push({
        isRight: !!rigid && isOn(label, { frame: headFrame(face.shape, rigid) }),
        isSure: !!face && face.confidence >= CONFIDENT,
      });
    }
    const found = (all: Outcome[]): number => 100 * mean(all.map(({ isRight }) => +isRight));
    const wrong = (all: Outcome[]): number =>
      100 * mean(all.map(({ isRight, isSure }) => +(isSure && !isRight)));
    yield atLeast(`Faces ${kind}: found`, found(outcomes.fitted), '%', 90);
    yield atMost(`Faces ${kind}: confidently wrong`, wrong(outcomes.fitted), '%', 0);
    yield { name: 'The same, the detector alone: found', value: found(outcomes.alone), unit: '%' };
    yield {
      name: 'The same, the detector alone: confidently wrong',
      value: wrong(outcomes.alone),
      unit: '%',
    };
  }
  const { image, labels } = await crowd(portraits, 1920, CROWD_ROWS);
  const heads = detector.find(pyramid.load(image), 'all');
  const found = labels.map((label) => +heads.some((head) => isOn(label, head)));
  yield atLeast(`A crowd of ${labels.length} faces, 32 to 160 px wide: found`, 100 * mean(found), '%', 95);
  const strays = heads.filter((head) => !labels.some((label) => isOn(label, head)));
  yield { name: 'The crowd: other detections', value: strays.length, unit: '' };
  const faceless = await Array.fromAsync(span(1, 200), () => pattern(random));
  const fooled = faceless.map((picture) => detector.find(pyramid.load(picture), 'largest').length);
  yield { name: 'Faceless pictures given a head, however weak', value: 100 * mean(fooled), unit: '%' };
}

/** The bundled head networks, on aflw/test and on hard copies of wild/test. */
export async function* benchHeads(faces: string): AsyncGenerator<BenchRow> {
  const model = loadHeadModel();
  const aflw = await readAflw(faces, 'test');
  yield* aflwRows(model, aflw);
  yield* trackedPoseRows(aflw);
  const some = (await labelledFramesIn(join(faces, 'wild', 'test'))).filter(
    (_, index) => index % STRIDE === 0,
  );
  yield* hardPictureRows(
    model,
    await Array.fromAsync(some, async ({ media, faces: [face] }) => ({
      image: await readGrey(media),
      label: face!.landmarks!.points,
    })),
  );
}
