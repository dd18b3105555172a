import type { WarpedImage } from '../../../features/face-features.ts';
import { Random } from '../../../random.ts';
import { startAt, type Fit } from '../fit/stage.ts';
import {
  compose,
  IDENTITY,
  invert,
  MIRROR,
  scaleOf,
  similarity,
  transformShape,
  type Affine,
} from '../../../shapes/affine.ts';
import { alignedTo } from '../../../shapes/mean-shape.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { selectPoints, type Shape } from '../../../shapes/shape.ts';
import { degrade } from './augmentation.ts';
import type { ImageCache } from './image-cache.ts';
import type { TrainingPlan } from './plan.ts';
import type { Augmentation } from './presets.ts';

/** Of the starts, so many take another face's shape. */
const OTHER_FACE_SHARE = 0.1;
/** How much of another face's, and of the face's own, difference from the mean a nearly solved start may add. */
const NEARLY_SOLVED_REACH = 0.8;

/** The labelled faces, each in the coordinates of its own cut. The arrays are shared between threads. */
export interface TrainingSet {
  faces: number;
  /** For each face, its number among those that the trainer was given. */
  sources: Int32Array;
  /** Rows of 2p, with missing points filled. */
  labels: Float32Array;
  /** Rows of (scale, x, y): the upright frame that the face's box suggests. */
  anchors: Float32Array;
}

/** A face seen so that its start is the mean shape, upright, at the origin and one unit across. */
export interface Sample {
  view: WarpedImage;
  label: Shape;
  random: Random;
  augmentation: Augmentation;
}

export function labelOf({ faces, labels }: TrainingSet, face: number): Shape {
  const length = labels.length / faces;
  return new Float64Array(labels.subarray(face * length, (face + 1) * length));
}

function anchorOf({ anchors }: TrainingSet, face: number): Affine {
  return similarity(anchors[3 * face]!, 0, { x: anchors[3 * face + 1]!, y: anchors[3 * face + 2]! });
}

export function randomSimilarity(random: Random, shift: number, zoom: number, turn: number): Affine {
  const to = { x: shift * random.normal(), y: shift * random.normal() };
  return similarity(Math.exp(zoom * random.normal()), turn * random.normal(), to);
}

/** Monte Carlo sample number `index`. It follows from the seed alone, so it is drawn anew in every pass. */
export function drawSample(
  plan: TrainingPlan,
  set: TrainingSet,
  disturbance: Augmentation,
  index: number,
  pictures: ImageCache,
): Sample {
  const { shift, zoom, turn, stretch, blur, degraded: spoilt, located } = disturbance;
  const random = new Random(plan.seed, index);
  const face = Math.floor(index / plan.samplesPerFace);
  const mirror = index % 2 === 1 ? plan.mirror : undefined;
  const own = labelOf(set, face);
  const pose = fitSimilarity(plan.meanShape, own);
  const anchor = random.unit() < located ? pose : anchorOf(set, face);
  // A sample and its mirror image share one spoilt picture, which halves the cost.
  const fate = new Random(plan.seed, face, index >> 1);
  const pyramid =
    fate.unit() < spoilt
      ? pictures.degraded(face, `${plan.seed} ${index >> 1}`, (picture) =>
          degrade(picture, own, scaleOf(pose), fate),
        )
      : pictures.plain(face);
  const widening = stretch * random.normal();
  const stretched = { ...IDENTITY, xx: 1 + widening, yy: 1 - widening, xy: stretch * random.normal() };
  const disturbed = compose(stretched, randomSimilarity(random, shift, zoom, turn));
  const toImage = compose(anchor, mirror ? compose(MIRROR, disturbed) : disturbed);
  const label = mirror ? selectPoints(own, mirror) : own;
  return {
    view: { pyramid, toImage, softness: Math.exp(blur * Math.abs(random.normal())) },
    label: transformShape(invert(toImage), label, label),
    random,
    augmentation: disturbance,
  };
}

export function drawStart(
  { meanShape }: TrainingPlan,
  set: TrainingSet,
  { label, random, augmentation: disturbance }: Sample,
): Fit {
  const kind = random.unit();
  if (kind >= OTHER_FACE_SHARE + disturbance.nearlySolved) return startAt(IDENTITY, meanShape);
  const other = alignedTo(meanShape, labelOf(set, random.below(set.faces)));
  if (kind < OTHER_FACE_SHARE) return { frame: IDENTITY, shape: other };
  // Every other start is too near the mean. Unless these overshoot, each repeat exaggerates the face further.
  const [borrowed, exaggerated] = [random.within(NEARLY_SOLVED_REACH), NEARLY_SOLVED_REACH * random.unit()];
  const shape = alignedTo(meanShape, label).map(
    (value, i) => value + borrowed * (other[i]! - meanShape[i]!) + exaggerated * (value - meanShape[i]!),
  );
  const pose = compose(randomSimilarity(random, 0.02, 0.02, 0.02), fitSimilarity(meanShape, label));
  return { frame: IDENTITY, shape: transformShape(pose, shape, shape) };
}
