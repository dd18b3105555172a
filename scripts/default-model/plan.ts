import type { Grid } from '../../src/core/features/descriptor.ts';
import type { StagePlan } from '../../src/core/models/sdm/fit/model.ts';
import type { NetworkLayout } from '../../src/core/models/sdm/train/patch-network-trainer.ts';
import { farthestPoints } from '../../src/core/shapes/farthest-points.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import type { Sampling } from './sampler.ts';

export const TERMS: string =
  'Trained on faces of 300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013) and AFLW2000-3D (Köstinger and ' +
  'others, 2011; Zhu and others, 2016; Bulat and Tzimiropoulos, 2017), some of them turned on a head scan by Lee ' +
  'Perry-Smith (CC BY 3.0), and on model-labelled faces of Closed Eyes in the Wild (Song, Tan, Liu and Chen, 2014) ' +
  "and Pointing'04 (Gourier, Hall and Crowley, 2004). For non-commercial research only.";

export interface Features {
  scale: number;
  patches: number;
  /** Each is a level, the cells across, and their spacing. */
  grids: [number, number, number][];
}

export interface NetworkPlan extends Features, NetworkLayout {
  /** A start is displaced by another sample's error, times a normal number of this deviation. */
  noise: number;
  /** The deviation of the canonical image's logarithmic size and of its angle. */
  jitter: number;
  /** The share of samples for which its step is not taken, so that the next network learns to recover. */
  skipped?: number;
}

export interface Phase extends Sampling {
  samples: number;
  rate: number;
  decay: number;
}

export interface Chain extends Phase {
  networks: NetworkPlan[];
  /** The weight in the loss of each gap between the lids, against that of a point. */
  lidWeight: number;
}

export function stagePlan({ scale, patches, grids }: Features, meanShape: Shape, linear = false): StagePlan {
  const blocks = grids.map(([level, cells, spacing]): Grid => ({ level, cells, spacing }));
  return {
    scale,
    align: 'similarity',
    descriptor: { kind: 'soft', bins: 8, grids: blocks, norm: 'l1-sqrt', gain: linear ? 2 : 3 },
    points: farthestPoints(meanShape, patches),
    shapeGain: linear ? 1 : 0,
  };
}

const anyYaw = { wild: 45, aflwFrontal: 7, aflwTurned: 17, closedEyes: 11, pointing: 4, synthesised: 20 };
/** Only 300-W's labels are exact enough to teach the last steps. */
const mostlyExact = { wild: 62, aflwFrontal: 7, aflwTurned: 11, closedEyes: 17, pointing: 2, synthesised: 8 };

// prettier-ignore
export const INITIALISER: Chain = {
  samples: 800_000, rate: 0.005, decay: 0.08, mix: anyYaw, degraded: 0.35, lidWeight: 4,
  networks: [
    { scale: 18, patches: 14, grids: [[1, 4, 2], [2, 2, 2]], units: 40, points: 2, reach: 0.2, unit: 0.15, mixer: { shared: 40, units: 128 }, noise: 0, jitter: 0, skipped: 0.05 },
    { scale: 26, patches: 20, grids: [[1, 4, 2]], units: 32, points: 4, reach: 0.2, unit: 0.05, mixer: { shared: 32, units: 128 }, noise: 0.3, jitter: 0.04, skipped: 0.03 },
    { scale: 50, patches: 40, grids: [[1, 4, 2], [2, 2, 3]], units: 32, points: 8, reach: 0.12, unit: 0.02, mixer: { shared: 12, units: 96 }, noise: 0.3, jitter: 0.04 },
  ],
};

// prettier-ignore
export const STAGES: Sampling & { samples: number; ridge: number; reach: number; noise: number; features: Features[] } = {
  samples: 60_000, ridge: 0.002, reach: 25, noise: 0.8, mix: mostlyExact, degraded: 0.2,
  features: [
    { scale: 60, patches: 48, grids: [[1, 3, 2]] },
    { scale: 86, patches: 56, grids: [[1, 3, 2]] },
  ],
};

// prettier-ignore
export const REFINER: Chain = {
  samples: 350_000, rate: 0.005, decay: 0.05, mix: mostlyExact, degraded: 0.25, lidWeight: 6,
  networks: [
    { scale: 106, patches: 68, grids: [[1, 4, 2], [2, 4, 2]], units: 32, points: 16, reach: 0.06, unit: 0.01, mixer: { shared: 8, units: 64 }, noise: 0.3, jitter: 0.03 },
  ],
};

// prettier-ignore
export const CONFIDENCE: Phase & { network: Features & NetworkLayout; refitBelow: number; driftWeight: number } = {
  samples: 300_000, rate: 0.004, decay: 0.15, mix: { ...anyYaw, closedEyes: 3 }, degraded: 0.75, refitBelow: 0.985, driftWeight: 0.5,
  network: { scale: 48, patches: 34, grids: [[1, 4, 2], [2, 2, 2]], units: 24, points: 8, reach: 0.15, unit: 0.3, mixer: { shared: 16, units: 64 } },
};
