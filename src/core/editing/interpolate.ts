import { landmarksOf, type Face, type Landmarks } from '../records/frame.ts';
import { angleOf, compose, IDENTITY, invert, scaleOf, similarity, transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { boundingBox, boxCentre, distance, type Point } from '../shapes/shape.ts';

function centreOf({ points }: Landmarks): Point {
  return boxCentre(boundingBox(points));
}

/** The same faces in two frames, whatever their order: nearest first, each used once. */
export function pairFaces(from: readonly Face[], to: readonly Face[]): [Landmarks, Landmarks][] {
  const [starts, ends] = [from, to].map((faces) => landmarksOf({ faces }));
  const candidates = starts!
    .flatMap((start) => ends!.map((end) => ({ start, end, gap: distance(centreOf(start), centreOf(end)) })))
    .filter(({ start, end, gap }) => start.scheme === end.scheme && Number.isFinite(gap))
    .sort((a, b) => a.gap - b.gap);
  const partners = new Map<Landmarks, Landmarks>();
  const taken = new Set<Landmarks>();
  for (const { start, end } of candidates) {
    if (partners.has(start) || taken.has(end)) continue;
    partners.set(start, end);
    taken.add(end);
  }
  return starts!.filter((start) => partners.has(start)).map((start) => [start, partners.get(start)!]);
}

/**
 * The face at `t`, from 0 to 1. Pose and expression are blended apart, so that a head that rolls keeps its
 * size. A point missing at either end is missing; one hidden at either end is hidden.
 */
export function between(from: Landmarks, to: Landmarks, t: number): Landmarks {
  const fit = fitSimilarity(from.points, to.points);
  const motion = scaleOf(fit) > 1e-3 ? fit : IDENTITY;
  const still = transformShape(invert(motion), to.points);
  const blended = from.points.map((value, i) => value + t * (still[i]! - value));
  const { x, y } = centreOf(from);
  const [endX, endY] = transformShape(motion, Float64Array.of(x, y));
  const centre = { x: x + t * (endX! - x), y: y + t * (endY! - y) };
  const pose = compose(
    similarity(scaleOf(motion) ** t, t * angleOf(motion), centre),
    similarity(1, 0, { x: -x, y: -y }),
  );
  const hidden = [...new Set([...(from.hidden ?? []), ...(to.hidden ?? [])])];
  return { scheme: from.scheme, points: transformShape(pose, blended), hidden };
}
