export const blockNorms = ['l2', 'l2-hys', 'l1', 'l1-sqrt'] as const;
export type BlockNorm = (typeof blockNorms)[number];

interface Normalisation {
  norm: BlockNorm;
  /** Multiplies the normalised values, which are then clipped at 1. */
  gain: number;
}

/** The thesis's HOG: a 24 px patch, 9 bins that keep their largest vote, 3 x 3 pooled blocks. */
export interface MaxHog extends Normalisation {
  kind: 'max';
}

/** A square of cells around the point. Each is a smooth window about 2^(level + 1) px wide. */
export interface Grid {
  level: number;
  cells: number;
  /** Between cell centres, in steps of 2^level px. */
  spacing: number;
}

/** HOG whose votes are summed, and shared between neighbouring bins and cells. Each grid is one block. */
export interface SoftHog extends Normalisation {
  kind: 'soft';
  /** Signed orientations: 4, 6 or 8. */
  bins: number;
  grids: Grid[];
}

export type Descriptor = MaxHog | SoftHog;

/** The lengths of a point's blocks. */
export function descriptorBlocks(descriptor: Descriptor): number[] {
  if (descriptor.kind === 'max') return [81];
  return descriptor.grids.map(({ cells }) => cells * cells * descriptor.bins);
}

/** Features for each point. */
export function descriptorLength(descriptor: Descriptor): number {
  return descriptorBlocks(descriptor).reduce((sum, length) => sum + length);
}

/** How far from the point the canvas must extend, in pixels. */
export function descriptorReach(descriptor: Descriptor): number {
  if (descriptor.kind === 'max') return 14;
  return Math.max(
    ...descriptor.grids.map(({ level, cells, spacing }) => (((cells - 1) * spacing) / 2 + 1) * 2 ** level),
  );
}
