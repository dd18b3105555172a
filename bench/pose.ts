import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { framesIn } from '../scripts/data-sets.ts';
import { HeadTrainer } from '../scripts/head-model/train-heads.ts';
import { pointingPose, readTrainingData } from '../scripts/head-model/training-data.ts';
import type { HeadModel } from '../src/core/detection/head.ts';
import { POSE_CLASSES, poseClass } from '../src/core/head-geometry/angles.ts';
import { MISSED, PoseTally } from '../src/core/measures/pose/pose-tally.ts';
import type { HeadPose } from '../src/core/records/frame.ts';
import { boxCentre, distance } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadPoseEstimator } from '../src/worker/models/estimators.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { changeRows, speedRow } from './pose-trials.ts';
import { photoPoser } from './posed-photos.ts';
import { atLeast, atMost, mean, type BenchRow } from './row.ts';

const SCORED_SUBJECTS = ['08', '09', '10'];
/** The labels of side views take two minutes to make, and are kept here between runs. */
const PROFILES = join(import.meta.dirname, '../.cache/profiles');
/** A head is at the right place if its centre is within this share of the labelled box's height from the box's. */
const RIGHT_PLACE = 0.5;
const UNKNOWN = { yaw: NaN, pitch: NaN, roll: NaN };

export function labelledProfiles(faces: string): string {
  if (!existsSync(PROFILES)) {
    const script = join(import.meta.dirname, '../scripts/label-profiles.ts');
    execFileSync(process.execPath, ['--conditions=lineament-source', script, faces, `${PROFILES}.partial`]);
    renameSync(`${PROFILES}.partial`, PROFILES);
  }
  return PROFILES;
}

function difference(from: HeadPose, to: HeadPose): HeadPose {
  return { yaw: to.yaw - from.yaw, pitch: to.pitch - from.pitch, roll: to.roll - from.roll };
}

/** The bundled model, on heads that it has not seen. */
export async function* benchPose(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const estimator = loadPoseEstimator(kernels, 'auto');
  yield await speedRow(kernels, estimator);
  yield* changeRows(faces, kernels, estimator, {
    found: (from, to) => difference(from.pose, to.pose),
    true: difference,
  });
}

async function* pointingRows(faces: string, model: HeadModel): AsyncGenerator<BenchRow> {
  const poseOf = photoPoser(model);
  const tally = new PoseTally();
  const placed: number[] = [];
  for (const frame of await framesIn(join(faces, 'pointing04'))) {
    const [truth, box] = [pointingPose(frame), frame.faces[0]?.box];
    if (!SCORED_SUBJECTS.includes(frame.subject!) || Math.abs(truth.pitch) > 30) continue;
    const face = poseOf(await readGrey(frame.media));
    tally.add(truth, face?.pose ?? UNKNOWN, face ? POSE_CLASSES.indexOf(poseClass(face.pose.yaw)) : MISSED);
    placed.push(face ? +(distance(boxCentre(face.box), boxCentre(box!)) < RIGHT_PLACE * box!.height) : 0);
  }
  const { accuracy, success, angles } = tally.scores;
  yield atLeast("Pointing'04: a face found, at the right place", 100 * mean(placed), '%', 98);
  yield atLeast("Pointing'04: the right class", 100 * accuracy!, '%', 91);
  yield* POSE_CLASSES.map((name, i) => ({
    name: `Pointing'04, ${name}: right`,
    value: 100 * success[i]!,
    unit: '%',
  }));
  yield atMost("Pointing'04: yaw error", angles.yaw.error!, '°', 6.2);
  yield atMost("Pointing'04: pitch error", angles.pitch.error!, '°', 6.7);
}

/** The bundled model knows every subject, so all four networks are trained again without those that are scored. */
export async function* benchPointing(faces: string): AsyncGenerator<BenchRow> {
  const { examples, scenes } = await readTrainingData(faces, labelledProfiles(faces));
  const isLearnt = ({ name }: { name: string }): boolean => !SCORED_SUBJECTS.includes(name);
  yield* pointingRows(
    faces,
    new HeadTrainer({ examples: examples.filter(isLearnt), scenes: scenes.filter(isLearnt) }).train(),
  );
}
