import { z } from 'zod';
import { positive, probability, starts } from '../../interface/schema.ts';

/** The residual kernel's components stand for the subject, the yaw, the lighting and expression, and the image. */
export const COMPONENT_COUNT = 4;

/** The constants that an SDM's fits depend on. Training copies them into the model. Lengths are in face units. */
export const sdmSettings = z.object({
  start: z.object({
    /** The locator runs again, up to `maxMoves` times, while it moves the start farther than this. */
    convergedDistance: positive,
    maxMoves: z.int().min(0).max(64),
    /** Below this confidence, a model that starts from the box also tries a box of the locator's. */
    redrawBelow: probability,
    /** Below this confidence, the `restarts` are tried in turn. */
    restartBelow: probability,
    restarts: starts,
    /** A detection with lower log odds gets its restarts only if it is chosen, since most such are false. */
    restartFromScore: z.number().optional(),
  }),
  confidence: z.object({
    /** The NME above which a fit counts as failed. */
    failureError: positive,
    /** The locator's remaining step is a feature, which saturates at this length. */
    maxStep: positive,
    /** A refitted face's score rises by `driftWeight` times the logarithm of its drift plus `driftFloor`. */
    driftWeight: z.number(),
    driftFloor: positive,
  }),
  residuals: z.object({
    regions: z.int().min(1),
    /** The length scales over which each component decays. One without `yaw` does not depend on it. */
    components: z.array(z.object({ yaw: positive.optional(), appearance: positive })).length(COMPONENT_COUNT),
    /** Each process of the mixture has a variance for each component and for the labels' noise, in (0.01 units)². */
    mixture: z
      .array(
        z.object({
          variances: z.array(positive).length(COMPONENT_COUNT),
          noise: positive,
          logOdds: z.number(),
        }),
      )
      .min(1),
    /** A larger residual is a failed fit, which says little about the next face, so it is clipped. */
    maxResidual: positive,
  }),
  shapePrior: z.object({
    /** The weight of the fit's own shape, against each exemplar's kernel value. */
    ownWeight: positive,
    /** The share of a small difference that is removed. */
    strength: probability,
    /** Differences much larger than this are a blink or a smile, and are left alone. */
    scale: positive,
    /** A difference that points this close together share is due to the head's pose. */
    neighbourhood: positive,
  }),
});

export type SdmSettings = z.infer<typeof sdmSettings>;
