import type { Window } from '../../src/core/detection/dense-hog.ts';
import type { Source } from './training-data.ts';

export const TERMS: string =
  'Trained on faces of 300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013), AFLW2000-3D (Köstinger ' +
  'and others, 2011; Zhu and others, 2016; Bulat and Tzimiropoulos, 2017), MUCT (Milborrow, Morkel and ' +
  "Nicolls, 2010), IMM (Nordstrøm, Larsen, Sierakowski and Stegmann, 2004) and Pointing'04 (Gourier, Hall and " +
  "Crowley, 2004), and on renders made from Lee Perry-Smith's head scan (CC BY 3.0) and the Face Research Lab " +
  'London Set (DeBruine and Jones, 2017, CC BY 4.0). For non-commercial research only.';

/** Standard deviations of a window from the true frame, in boxes and log scale, and the most that it is turned. */
export interface Jitter {
  shift: number;
  scale: number;
  degrees: number;
}

export const JITTER: Record<'scanned' | 'proposed' | 'settled' | 'posed', Jitter> = {
  scanned: { shift: 0.055, scale: 0.09, degrees: 45 },
  proposed: { shift: 0.11, scale: 0.25, degrees: 50 },
  settled: { shift: 0.035, scale: 0.06, degrees: 10 },
  posed: { shift: 0.025, scale: 0.05, degrees: 8 },
};

export interface Plan {
  window: Window;
  widths: number[];
  /** For each round. */
  samples: number[];
  rate: number;
  decay: number;
  /** Each source's share of the faces, in parts. */
  mix: Record<Source, number>;
}

const mix = { wild: 7, aflw: 7, studio: 1, pointing: 4, turned: 3, rendered: 2 };

export const PLANS: Record<'proposal' | 'refinement' | 'verification' | 'pose', Plan> = {
  proposal: {
    window: { side: 8, span: 6, shaded: false },
    widths: [32, 1],
    samples: [60_000, 900_000],
    rate: 2e-3,
    decay: 0.05,
    mix,
  },
  refinement: {
    window: { side: 12, span: 8.5, shaded: true },
    widths: [128, 64, 6],
    samples: [120_000, 750_000],
    rate: 1.5e-3,
    decay: 0.05,
    mix,
  },
  verification: {
    window: { side: 12, span: 10.5, shaded: true },
    widths: [96, 32, 1],
    samples: [750_000],
    rate: 1.5e-3,
    decay: 0.2,
    mix,
  },
  pose: {
    window: { side: 20, span: 15, shaded: true },
    widths: [96, 64, 3],
    samples: [2_000_000],
    rate: 1.5e-3,
    decay: 0.1,
    mix: { wild: 8, aflw: 6, studio: 1, pointing: 8, turned: 3, rendered: 4 },
  },
};

/** Pitch that was read from landmarks owes much to the face's own shape, which only 300-W's many people even out. */
export const PITCH_WEIGHT: Record<Source, number> = {
  wild: 1,
  aflw: 1,
  studio: 0.5,
  turned: 0.5,
  pointing: 1,
  rendered: 1,
};
