import { scaleOf, type Affine } from '../shapes/affine.ts';
import { boxSize, distance, type Box } from '../shapes/shape.ts';

export type WantedFaces = 'largest' | 'all';

/** Scanning stops at this share of the largest face's size. */
export const MIN_RELATIVE_SIZE: Record<WantedFaces, number> = { largest: 0.8, all: 0.25 };

/** Boxes nearer than this share of the larger one are on one face. */
const SAME_FACE_DISTANCE = 0.4;

export function onSameFace(a: Affine, b: Affine): boolean {
  return distance(a, b) < SAME_FACE_DISTANCE * Math.max(scaleOf(a), scaleOf(b));
}

/** Non-maximum suppression: keeps the best candidate on each face. Returns them largest first. */
export function selectFaces<T extends { frame: Affine; score: number }>(
  candidates: T[],
  wanted: WantedFaces,
): T[] {
  const kept: T[] = [];
  for (const candidate of candidates.toSorted((a, b) => b.score - a.score))
    if (!kept.some(({ frame }) => onSameFace(frame, candidate.frame))) kept.push(candidate);
  return largestFirst(kept, ({ frame }) => scaleOf(frame), wanted);
}

/** Returns them largest first. */
export function selectBoxes(boxes: readonly Box[], wanted: WantedFaces): Box[] {
  return largestFirst(boxes, boxSize, wanted);
}

function largestFirst<T>(items: readonly T[], sizeOf: (item: T) => number, wanted: WantedFaces): T[] {
  return items.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, wanted === 'largest' ? 1 : undefined);
}
