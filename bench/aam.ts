import { fitPointing, LAST_TRAINING_SUBJECT, withClassesOf } from '../scripts/aam/pointing-shapes.ts';
import { POSE_CLASSES, poseClass } from '../src/core/head-geometry/angles.ts';
import {
  rotationBetweenShapes,
  rotationBetweenPoses,
} from '../src/core/head-geometry/pose-from-landmarks.ts';
import type { AamModel } from '../src/core/models/aam/model.ts';
import { classOfShape } from '../src/core/models/aam/pose-classifier.ts';
import { face21 } from '../src/core/shapes/face-schemes.ts';
import { loadPoseEstimator } from '../src/worker/models/estimators.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { changeRows, speedRow } from './pose-trials.ts';
import { atLeast, mean, type BenchRow } from './row.ts';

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
    name: "Pointing'04: left to the head detector",
    value: 100 * mean(scored.map(({ rescued }) => +rescued)),
    unit: '%',
  };
}

export async function* benchAam(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const estimator = loadPoseEstimator(kernels, 'aam');
  yield await speedRow(kernels, estimator);
  yield* changeRows(faces, kernels, estimator, {
    found: (from, to) => rotationBetweenShapes(from.landmarks!.points, to.landmarks!.points, face21),
    true: rotationBetweenPoses,
  });
  yield* classes(faces, openModel('aam') as AamModel);
}
