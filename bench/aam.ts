import {
  fitPointing,
  LAST_TRAINING_SITTER,
  LAST_TRAINING_SUBJECT,
  withClassesOf,
} from '../scripts/aam/pointing-shapes.ts';
import { headMaker, scannedHead, sittersIn } from '../scripts/heads/varied-heads.ts';
import type { AamModel } from '../src/core/aam/model.ts';
import { classOfShape } from '../src/core/aam/pose-classes.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { photograph, type Head } from '../src/core/meshes/head.ts';
import { POSE_CLASSES, poseClass } from '../src/core/pose/angles.ts';
import { turnBetween, turnOf } from '../src/core/pose/shape-angles.ts';
import { Random } from '../src/core/random.ts';
import type { HeadPose } from '../src/core/records/frame.ts';
import { face21 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { greyOf } from '../src/formats/media/raster.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadAamEstimator, openAam } from '../src/worker/models/aam-estimator.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { TALKING_HEAD } from '../test/support/fake-camera.ts';
import { atLeast, atMost, mean, type BenchRow } from './row.ts';

const ANGLES = ['yaw', 'pitch', 'roll'] as const;
/** The first of the held-out sitters were used to choose settings. */
const TUNED_SITTERS = 5;
const TURN_FRAMES = 60;
const VIDEO_FRAMES = 2000;

/** The bundled SVMs know every subject, so they are learnt again without those that are scored. */
async function* classes(faces: string, bundled: AamModel): AsyncGenerator<BenchRow> {
  const shots = await fitPointing(faces, bundled);
  const model = withClassesOf(
    bundled,
    shots.filter(({ subject }) => subject <= LAST_TRAINING_SUBJECT),
  );
  const scored = shots.filter(({ subject }) => subject > LAST_TRAINING_SUBJECT);
  const rates = POSE_CLASSES.map((name) => {
    const members = scored.filter(({ yaw }) => poseClass(yaw) === name);
    const value =
      100 *
      mean(members.map(({ shape }) => Number(shape !== undefined && classOfShape(model, shape) === name)));
    return { name: `Pointing'04, ${name}: right`, value, unit: '%' };
  });
  yield* rates;
  yield atLeast("Pointing'04: mean of the five classes", mean(rates.map(({ value }) => value)), '%', 84);
  yield atLeast("Pointing'04: a face found", 100 * mean(scored.map(({ shape }) => +!!shape)), '%', 98);
  yield {
    name: "Pointing'04: left to the head finder",
    value: 100 * mean(scored.map(({ rescued }) => +rescued)),
    unit: '%',
  };
}

/** A head that shakes, nods and tilts at once, by up to 14° a frame. */
function poseAt(frame: number): HeadPose {
  return {
    yaw: 45 * Math.sin(0.31 * frame),
    pitch: 25 * Math.sin(0.47 * frame),
    roll: 10 * Math.sin(0.2 * frame),
  };
}

function* turns(heads: readonly Head[], model: AamModel): Generator<BenchRow> {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const estimator = loadAamEstimator(kernels, model);
  const steps = heads.flatMap((head, seed) => {
    const seen = span(0, TURN_FRAMES).map((frame) => {
      const { picture } = photograph(head, poseAt(frame), 256, new Random(seed));
      return estimator.estimate(pyramid.load(greyOf(picture)), frame > 0)?.landmarks?.points;
    });
    return span(1, TURN_FRAMES).map((frame) => {
      const [from, to] = [seen[frame - 1], seen[frame]];
      return {
        found: from && to && turnBetween(from, to, face21),
        true: turnOf(poseAt(frame - 1), poseAt(frame)),
      };
    });
  });
  for (const angle of ANGLES) {
    // A frame with no face counts as no turn.
    const error = mean(steps.map((step) => Math.abs((step.found?.[angle] ?? 0) - step.true[angle])));
    yield atMost(`Renders: mean error of the change in ${angle} between frames`, error, '°', 3);
  }
}

/** By processor time, which takes in the decoder's threads. */
async function speed(model: AamModel): Promise<BenchRow> {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const estimator = loadAamEstimator(kernels, model);
  const start = process.cpuUsage();
  for (let frame = 0; frame < VIDEO_FRAMES; frame++)
    estimator.estimate(pyramid.load(await readGrey({ path: TALKING_HEAD, frame })), frame > 0);
  const { user, system } = process.cpuUsage(start);
  return atLeast(
    'Talking head, decoded and posed on one core',
    (1e6 * VIDEO_FRAMES) / (user + system),
    'frames/s',
    200,
  );
}

export async function* benchAam(faces: string): AsyncGenerator<BenchRow> {
  const model = openAam('aam');
  yield await speed(model);
  const headOf = await headMaker(faces);
  const heads = [await scannedHead(faces)];
  const unseen = sittersIn(faces).filter((sitter) => Number(sitter) > LAST_TRAINING_SITTER);
  for (const sitter of unseen.slice(TUNED_SITTERS)) heads.push(await headOf(sitter));
  yield* turns(heads, model);
  yield* classes(faces, model);
}
