import { selectFaces, type WantedFaces } from '../../../detection/face-selection.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { clamp } from '../../../numbers.ts';
import {
  angleOf,
  compose,
  scaleOf,
  similarity,
  transformPoint,
  type Affine,
} from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { boundingBox, distance } from '../../../shapes/shape.ts';
import { FeatureSubspace } from './feature-subspace.ts';
import { locateAndFit, startsFromBox } from './initialisation.ts';
import type { SdmModel } from './model.ts';
import type { ScoredFit, SdmPredictor } from './predictor.ts';

/** A mean shape this flat, in face units, has no mouth. */
const UPPER_FACE_HEIGHT = 0.5;
/** The eyes' span, as a share of the image's width. */
const MAX_SPAN_SHARE = 0.8;
const MIN_SPAN_SHARE = 0.13;
/** In pixels. */
const MIN_SPAN = 16;
const SIZE_STEP = 1.35;
/** The spacing of the starts, in face units. It is about the capture range of the coarse stages. */
const SPACING = 0.33;
/** Bounds the time for a tall image. */
const MAX_ROWS = 24;
/** Poses nearer than this, in face units, agree. */
const SAME_POSE = 0.12;
const MIN_VOTES = 3;
const POSES_FITTED = 4;
const MAX_ROLL = 0.6;
const MIN_CONFIDENCE = 0.7;
/** Real eyes score about 90. The limit is stricter for small fits, where false positives are more common. */
const MAX_SUBSPACE_DISTANCE = { large: 170, small: 135 };
const LARGE_SHARE = 0.25;
/** A face's box is about twice as wide as its eyes. */
const AS_BOX = similarity(2, 0);

/** Whether a model needs only the upper face, and can start from the poses that a search gives. */
export function canSearchEyes(model: SdmModel): boolean {
  return !startsFromBox(model) && boundingBox(model.meanShape).height < UPPER_FACE_HEIGHT;
}

/** Spaces positions evenly from `margin` to `length - margin`. */
function positions(length: number, margin: number, step: number): number[] {
  const count = clamp(Math.ceil((length - 2 * margin) / step), 1, MAX_ROWS);
  return Array.from({ length: count }, (_, i) => margin + ((length - 2 * margin) * (i + 0.5)) / count);
}

function* gridOfStarts(width: number, height: number): Generator<Affine> {
  for (
    let span = MAX_SPAN_SHARE * width;
    span >= Math.max(MIN_SPAN, MIN_SPAN_SHARE * width);
    span /= SIZE_STEP
  ) {
    for (const y of positions(height, 0, SPACING * span))
      for (const x of positions(width, 0.4 * span, SPACING * span)) yield similarity(span, 0, { x, y });
  }
}

function agree(a: Affine, b: Affine): boolean {
  return Math.hypot(distance(a, b), a.xx - b.xx, a.yx - b.yx) < SAME_POSE * scaleOf(a);
}

/** Finds eyes with no face around them, where a face detector has nothing to go on. */
export class EyeSearch {
  private readonly predictor: SdmPredictor;
  private readonly repeats: number;
  private subspaces: FeatureSubspace[] | undefined;

  constructor(predictor: SdmPredictor, repeats: number) {
    this.predictor = predictor;
    this.repeats = repeats;
  }

  /** Runs the coarse stages from a grid of starts, and fits where most of them end. */
  find(image: WarpedImage, wanted: WantedFaces): ScoredFit[] {
    const { predictor, repeats } = this;
    const poses: { pose: Affine; votes: number }[] = [];
    for (const start of gridOfStarts(image.pyramid.width, image.pyramid.height)) {
      const pose = predictor.locate(image, start);
      const known = poses.find((other) => agree(other.pose, pose));
      if (known) known.votes++;
      else poses.push({ pose, votes: 1 });
    }
    const found = poses
      .filter(({ votes }) => votes >= MIN_VOTES)
      .sort((a, b) => b.votes - a.votes)
      .slice(0, POSES_FITTED)
      .map(({ pose }) => locateAndFit(predictor, image, pose, repeats))
      .filter((fit) => this.isPlausible(image, fit))
      .map((fit) => {
        const frame = compose(fitSimilarity(predictor.model.meanShape, fit.shape), AS_BOX);
        return { fit, frame, score: fit.confidence };
      });
    return selectFaces(found, wanted).map(({ fit }) => fit);
  }

  /**
   * The confidence estimator was trained on faces alone and accepts any two dark spots, so the features must also
   * lie near the subspace of the training features.
   */
  isPlausible(image: WarpedImage, { shape, confidence }: ScoredFit): boolean {
    const { model, stages } = this.predictor;
    const { width, height } = image.pyramid;
    const frame = fitSimilarity(model.meanShape, shape);
    const inside = [-0.5, 0.5]
      .map((x) => transformPoint(frame, { x, y: 0 }))
      .every(({ x, y }) => x >= 0 && x < width && y >= 0 && y < height);
    if (!inside || confidence < MIN_CONFIDENCE || Math.abs(angleOf(frame)) > MAX_ROLL) return false;
    this.subspaces ??= model.stages.map(({ prior }) => new FeatureSubspace(prior.factor, model.samples));
    const total = this.subspaces.reduce(
      (sum, space, stage) => sum + space.distance(stages[stage]!.extractor.extract(image, { shape, frame })),
      0,
    );
    return (
      total / stages.length < MAX_SUBSPACE_DISTANCE[scaleOf(frame) >= LARGE_SHARE * width ? 'large' : 'small']
    );
  }
}
