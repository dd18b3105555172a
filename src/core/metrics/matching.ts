import { intersectionOverUnion, type Box, type Shape } from '../shapes/shape.ts';

/** Low, so that a poor fit of the right face is scored as poor and not left out of the means. */
const MIN_OVERLAP = 0.1;

/**
 * For each label, the index of the fit of the same face, or -1. Both are in one scheme, and boxes are
 * drawn around the points that both have. The best overlaps are paired first; no fit serves twice.
 */
export function matchByOverlap(labels: readonly Shape[], fits: readonly Shape[]): number[] {
  const pairs = labels.flatMap((labelShape, label) =>
    fits.map((fitShape, fit) => ({
      label,
      fit,
      share: intersectionOverUnion(squareAround(labelShape, fitShape), squareAround(fitShape, labelShape)),
    })),
  );
  const matches = labels.map(() => -1);
  for (const { label, fit, share } of pairs.sort((a, b) => b.share - a.share)) {
    if (share >= MIN_OVERLAP && matches[label] === -1 && !matches.includes(fit)) matches[label] = fit;
  }
  return matches;
}

/** Around the points that `other` has too. A square, since the least shift would part two flat boxes of eyes. */
function squareAround(shape: Shape, other: Shape): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < shape.length; i += 2) {
    const x = shape[i]!;
    const y = shape[i + 1]!;
    if (!Number.isFinite(x + y + other[i]! + other[i + 1]!)) continue;
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  const side = Math.max(right - left, bottom - top);
  return { x: (left + right - side) / 2, y: (top + bottom - side) / 2, width: side, height: side };
}
