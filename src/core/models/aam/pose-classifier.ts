import { POSE_CLASSES, poseClass, type PoseClass } from '../../head-geometry/angles.ts';
import { transformShape } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { AamModel } from './model.ts';
import { classify, trainSvms, type SvmSet } from './svm.ts';

const SETTINGS = { cost: 1, relativeGamma: 1.5 };

export function classIndex(yaw: number): number {
  return POSE_CLASSES.indexOf(poseClass(yaw));
}

/** Moves the shape and not the reference, which keeps a profile from being blown up to the reference's width. */
export function alignedShape(reference: Shape, shape: Shape): Float32Array {
  return Float32Array.from(transformShape(fitSimilarity(shape, reference), shape));
}

export function trainPoseClassifier(
  reference: Shape,
  faces: readonly { label: Shape; yaw: number }[],
): SvmSet {
  return trainSvms(
    faces.map(({ label }) => alignedShape(reference, label)),
    faces.map(({ yaw }) => classIndex(yaw)),
    SETTINGS,
  );
}

export function classOfShape({ classifier, views }: AamModel, shape: Shape): PoseClass {
  return POSE_CLASSES[classify(classifier, alignedShape(views.frontal.reference, shape))]!;
}
