// Monte Carlo sampling of the training starts, as the SDM prescribes: each labelled face is presented many times,
// with a random shift, scale and roll.
import type { WarpedImage } from '../../../features/face-features.ts';
import { Random } from '../../../random.ts';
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
import { startAt, type Fit } from '../fit/cascade.ts';
import { degrade } from './augmentation.ts';
import type { ImageCache } from './image-cache.ts';
import type { TrainingPlan } from './plan.ts';
import type { Augmentation } from './presets.ts';

/** This share of the starts takes another face's shape. */
const OTHER_FACE_SHARE = 0.1;
/** How much of another face's, and of the face's own, difference from the mean a nearly solved start may add. */
const NEARLY_SOLVED_REACH = 0.8;

/** The labelled faces, each in the coordinates of its own crop. The arrays are shared between threads. */
export interface TrainingSet {
  faces: number;
  /** (faces): each face's index among those that the trainer was given. */
  sources: Int32Array;
  /** (faces × 2p), with missing points imputed. */
  labels: Float32Array;
  /** (faces × 3): the scale, x and y of the upright frame that the face's box suggests. */
  anchors: Float32Array;
}

/** How many of each stage's steps a model keeps for adaptation. */
export const KEPT_STEPS = 128;

/** Every worker is given this once. The arrays are shared between threads. */
export interface Workspace {
  plan: TrainingPlan;
  set: TrainingSet;
  /** (samples × (2p + 4)): each sample's shape so far, and then the frame's xx, yx, x and y. */
  fits: Float32Array;
  /** (samples): the error of each of those fits. */
  errors: Float32Array;
  /** (faces × 3): the x, y and size of each face's Viola-Jones box, or NaN. */
  detections: Float32Array;
  /** (KEPT_STEPS × 2p): a sample of the current stage's target steps. */
  steps: Float32Array;
  /** Workers take a task's items by incrementing this counter. */
  nextItem: Int32Array;
}

/** A face, warped so that its start is the mean shape in the identity frame. */
export interface Sample {
  image: WarpedImage;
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
  augmentation: Augmentation,
  index: number,
  images: ImageCache,
): Sample {
  const { shift, zoom, turn, stretch, blur, degraded, located } = augmentation;
  const random = new Random(plan.seed, index);
  const face = Math.floor(index / plan.samplesPerFace);
  const mirror = index % 2 === 1 ? plan.mirror : undefined;
  const own = labelOf(set, face);
  const pose = fitSimilarity(plan.meanShape, own);
  const anchor = random.unit() < located ? pose : anchorOf(set, face);
  // A sample and its mirror image share one degraded image, which halves the cost.
  const shared = new Random(plan.seed, face, index >> 1);
  const pyramid =
    shared.unit() < degraded
      ? images.degraded(face, `${plan.seed} ${index >> 1}`, (copy) =>
          degrade(copy, own, scaleOf(pose), shared),
        )
      : images.plain(face);
  const widening = stretch * random.normal();
  const stretched = { ...IDENTITY, xx: 1 + widening, yy: 1 - widening, xy: stretch * random.normal() };
  const perturbed = compose(stretched, randomSimilarity(random, shift, zoom, turn));
  const toImage = compose(anchor, mirror ? compose(MIRROR, perturbed) : perturbed);
  const label = mirror ? selectPoints(own, mirror) : own;
  return {
    image: { pyramid, toImage, softness: Math.exp(blur * Math.abs(random.normal())) },
    label: transformShape(invert(toImage), label, label),
    random,
    augmentation,
  };
}

export function drawStart(
  { meanShape }: TrainingPlan,
  set: TrainingSet,
  { label, random, augmentation }: Sample,
): Fit {
  const kind = random.unit();
  if (kind >= OTHER_FACE_SHARE + augmentation.nearlySolved) return startAt(IDENTITY, meanShape);
  const other = alignedTo(meanShape, labelOf(set, random.below(set.faces)));
  if (kind < OTHER_FACE_SHARE) return { frame: IDENTITY, shape: other };
  // All other starts lie near the mean. Unless these overshoot, each repeat would exaggerate the face further.
  const [borrowed, exaggerated] = [random.within(NEARLY_SOLVED_REACH), NEARLY_SOLVED_REACH * random.unit()];
  const shape = alignedTo(meanShape, label).map(
    (value, i) => value + borrowed * (other[i]! - meanShape[i]!) + exaggerated * (value - meanShape[i]!),
  );
  const pose = compose(randomSimilarity(random, 0.02, 0.02, 0.02), fitSimilarity(meanShape, label));
  return { frame: IDENTITY, shape: transformShape(pose, shape, shape) };
}
