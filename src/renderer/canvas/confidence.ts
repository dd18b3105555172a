import { percent } from '../../core/wording.ts';

/** A point with less confidence than this is ringed. */
const LOW_CONFIDENCE = 0.8;

type Confidences = readonly (number | null)[];

/** Sorts the points by rising confidence, leaving out those that the model does not have. */
export function leastConfidentFirst(pointConfidence: Confidences): number[] {
  return [...pointConfidence.keys()]
    .filter((point) => pointConfidence[point] !== null)
    .sort((a, b) => pointConfidence[a]! - pointConfidence[b]!);
}

export function lowConfidencePoints(pointConfidence: Confidences = []): number[] {
  return leastConfidentFirst(pointConfidence).filter((point) => pointConfidence[point]! < LOW_CONFIDENCE);
}

/** A confidence is never rounded up to 100%. */
export function confidenceText(confidence: number): string {
  return percent(Math.min(confidence, 0.99), 0);
}
