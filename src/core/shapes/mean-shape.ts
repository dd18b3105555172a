import { InputError } from '../errors.ts';
import { angleOf, invert, MIRROR, similarity, transformShape } from './affine.ts';
import { normalisingLength } from './normalising-length.ts';
import { fitSimilarity } from './procrustes.ts';
import { span, type Scheme } from './scheme.ts';
import {
  distance,
  hasPoint,
  pointAt,
  presentPoints,
  selectPoints,
  type AnySpace,
  type Shape,
  type Space,
} from './shape.ts';

/** Without eye corners, this share of the face size stands in for the distance between them. */
const EYE_DISTANCE_PER_FACE_SIZE = 0.62;
const ITERATIONS = 4;

/** Procrustes alignment: moves `shape` onto `reference` by a similarity. */
export function alignedTo<S extends Space = AnySpace>(reference: Shape<S>, shape: Shape): Shape<S> {
  return transformShape(invert(fitSimilarity(reference, shape)), shape);
}

export function mirrored<S extends Space = AnySpace>(shape: Shape<S>, mirror: readonly number[]): Shape<S> {
  return transformShape(MIRROR, selectPoints(shape, mirror));
}

/** Averages each point over the shapes that have it. */
export function averageShape(
  shapes: readonly Shape[],
  place: (shape: Shape) => Shape = (shape) => shape,
): Shape {
  const sums = new Float64Array(shapes[0]!.length);
  const counts = new Float64Array(sums.length);
  for (const shape of shapes) {
    const placed = place(shape);
    for (let i = 0; i < sums.length; i++) {
      if (Number.isNaN(placed[i])) continue;
      sums[i]! += placed[i]!;
      counts[i]!++;
    }
  }
  return sums.map((sum, i) => sum / counts[i]!);
}

/** Centred, turned by `angle`, and scaled so that the outer eye corners are one unit apart. */
function inFaceUnits(shape: Shape, scheme: Scheme, angle: number): Shape<'canonical'> {
  const present = presentPoints(shape);
  const centre = [0, 1].map(
    (axis) => present.reduce((sum, i) => sum + shape[2 * i + axis]!, 0) / present.length,
  );
  const unit = normalisingLength(shape, scheme) * (scheme.eyeCorners ? 1 : EYE_DISTANCE_PER_FACE_SIZE);
  return transformShape(
    similarity(1 / unit, angle),
    shape.map((value, i) => value - centre[i % 2]!),
  );
}

/** Generalised Procrustes analysis. The result is in face units and stands as upright as the average face. */
export function meanShapeOf(shapes: readonly Shape[], scheme: Scheme): Shape<'canonical'> {
  const counts = shapes.map((shape) => presentPoints(shape).length);
  let mean = shapes[counts.indexOf(counts.reduce((a, b) => Math.max(a, b)))]!;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const reference = mean;
    mean = averageShape(shapes, (shape) => alignedTo(reference, shape));
  }
  const unlabelled = span(0, scheme.pointCount - 1).filter((point) => !hasPoint(mean, point));
  if (unlabelled.length > 0) {
    throw new InputError(
      `Wrong point count: ${unlabelled.length} of the ${scheme.pointCount} points of ${scheme.id} are labelled ` +
        `in no face (the first is point ${unlabelled[0]}). Choose another scheme, or add faces that have them.`,
    );
  }
  const angles = shapes.map((shape) => angleOf(fitSimilarity(mean, shape)));
  const sum = (part: (angle: number) => number): number =>
    angles.reduce((all, angle) => all + part(angle), 0);
  return inFaceUnits(mean, scheme, Math.atan2(sum(Math.sin), sum(Math.cos)));
}

/** Gives the mean that the training set would have if it held every mirror image too. */
export function symmetricMean(mean: Shape<'canonical'>, scheme: Scheme): Shape<'canonical'> {
  return inFaceUnits(averageShape([mean, mirrored(mean, scheme.mirror!)]), scheme, 0);
}

/** Whether the points can be in the scheme's order, which requires that its mirror pairs mirror each other. */
export function fitsScheme(mean: Shape, { mirror }: Scheme): boolean {
  if (!mirror) return true;
  const reflection = alignedTo(mean, mirrored(mean, mirror));
  const gaps = mirror.map((_, point) => distance(pointAt(mean, point), pointAt(reflection, point)));
  const radii = mirror.map((_, point) => distance(pointAt(mean, point), { x: 0, y: 0 }));
  // This limit is loose enough for a set of faces that all turn the same way.
  return Math.hypot(...gaps) < 0.5 * Math.hypot(...radii);
}
