import { boundingBox, overlap, presentPoints, selectPoints, type Box, type Shape } from '../shapes/shape.ts';

/** Low, so that a poor fit of the right face is scored as poor and not left out of the means. */
const MIN_OVERLAP = 0.1;

/**
 * For each label, the index of the fit of the same face, or -1. Both are in one scheme, and boxes are
 * drawn around the points that both have. The best overlaps are paired first; no fit serves twice.
 */
export function matchByOverlap(labels: readonly Shape[], fits: readonly Shape[]): number[] {
  const pairs = labels.flatMap((labelShape, label) =>
    fits.map((fitShape, fit) => {
      const shared = presentPoints(labelShape.map((value, i) => value + fitShape[i]!));
      const around = (shape: Shape): Box => boundingBox(selectPoints(shape, shared));
      return { label, fit, share: overlap(squared(around(labelShape)), squared(around(fitShape))) };
    }),
  );
  const matches = labels.map(() => -1);
  for (const { label, fit, share } of pairs.sort((a, b) => b.share - a.share)) {
    if (share >= MIN_OVERLAP && matches[label] === -1 && !matches.includes(fit)) matches[label] = fit;
  }
  return matches;
}

/** A box around eyes alone is so flat that a small shift would end all overlap. */
function squared({ x, y, width, height }: Box): Box {
  const side = Math.max(width, height);
  return { x: x + (width - side) / 2, y: y + (height - side) / 2, width: side, height: side };
}
