import type { Descriptor, Grid } from '../features/descriptor.ts';
import type { Alignment } from '../sdm/model.ts';

export interface StageRecipe {
  scale: number;
  align: Alignment;
  descriptor: Descriptor;
  /** At most this many points get a patch. Coarse patches overlap so much that a few serve as well as all. */
  patches: number;
  shapeGain: number;
}

/** Standard deviations of what is done to each training sample. */
export interface Disturbance {
  /** Of the start's position, in face units. */
  shift: number;
  /** Of the logarithm of the start's size. */
  zoom: number;
  /** Of the start's roll, in radians. */
  turn: number;
  /** Of the face's stretch and shear. */
  stretch: number;
  /** Of the logarithm of the resolution that the image loses. */
  blur: number;
}

export interface Preset {
  stages: StageRecipe[];
  repeats: number;
  restarts: boolean;
  /** For each face, and as many for its mirror image. */
  starts: number;
  /** Larger sets get fewer starts for each face, down to one. */
  samples: number;
  /** λ = ridge × m. */
  ridge: number;
  disturbance: Disturbance;
}

const fine: Grid = { level: 1, cells: 3, spacing: 2 };
const wide: Grid = { level: 2, cells: 2, spacing: 3 };

function soft(scale: number, patches: number, grids: Grid[], bins = 6): StageRecipe {
  const descriptor: Descriptor = { kind: 'soft', bins, grids, norm: 'l1-sqrt', gain: 2.5 };
  return { scale, align: 'similarity', descriptor, patches, shapeGain: 2 };
}

function thesis(align: Alignment): StageRecipe {
  return { scale: 80, align, descriptor: { kind: 'max', norm: 'l2', gain: 1 }, patches: 80, shapeGain: 0 };
}

export const JUDGE: StageRecipe = soft(32, 16, [fine]);

export const presets = {
  thesis: {
    stages: [thesis('none'), thesis('rotation'), thesis('rotation'), thesis('none')],
    repeats: 1,
    restarts: false,
    starts: 4,
    samples: 200_000,
    ridge: 0.1,
    disturbance: { shift: 0.05, zoom: 0.05, turn: 0.05, stretch: 0, blur: 0 },
  },
  fast: {
    stages: [
      soft(18, 16, [fine, wide]),
      soft(28, 24, [fine, wide]),
      soft(44, 49, [fine]),
      soft(64, 68, [fine]),
    ],
    repeats: 1,
    restarts: true,
    starts: 10,
    samples: 100_000,
    ridge: 0.01,
    disturbance: { shift: 0.1, zoom: 0.1, turn: 0.12, stretch: 0.04, blur: 0.3 },
  },
  accurate: {
    stages: [
      soft(18, 16, [fine, wide]),
      soft(26, 20, [fine, wide]),
      soft(38, 32, [fine, wide]),
      soft(55, 56, [fine, wide]),
      soft(80, 56, [fine, wide]),
      soft(110, 68, [fine, wide]),
    ],
    repeats: 1,
    restarts: true,
    starts: 20,
    samples: 160_000,
    ridge: 0.008,
    disturbance: { shift: 0.12, zoom: 0.12, turn: 0.15, stretch: 0.05, blur: 0.3 },
  },
} satisfies Record<string, Preset>;
