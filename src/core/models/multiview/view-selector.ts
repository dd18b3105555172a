import type { WarpedImage } from '../../features/face-features.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import type { ScoredFit } from '../sdm/fit/cascade.ts';
import type { SdmModel } from '../sdm/fit/model.ts';
import { frameInBox } from '../../shapes/placement.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { converterTo, schemeById } from '../../shapes/schemes.ts';
import type { Box, Shape } from '../../shapes/shape.ts';
import { fitInSuppliedBox, locateAndFit } from '../sdm/fit/initialisation.ts';
import { yawOutside, viewForYaw, type ViewModel } from './view-model.ts';
import { OVERLAP } from './model.ts';

/** A fit in the picture's own coordinates, and in its stance's scheme. */
export interface ViewFit extends Pick<ScoredFit, 'shape' | 'confidence' | 'error' | 'pointConfidence'> {
  stance: ViewModel;
  yaw: number;
}

export interface Boxed {
  box: Box;
  kind: keyof SdmModel['placements'];
  /** As far as the detector can tell; the angle is in radians. */
  yaw?: number;
  angle?: number;
}

/** A face keeps its view until it is this many degrees past it, so that it does not flicker between two. */
const HYSTERESIS = 4;
/** A fit this confident, at a yaw that its view serves, makes the other views not worth trying. */
const SURE = 0.9;
/** A detector's yaw may be this many degrees out. */
const DETECTOR_DOUBT = 25;
/** A fit's expected error counts this many times more for each `HYSTERESIS` that it lies outside its view. */
const PREFERENCE = 1.3;

/** Fits a face with the SDM that serves its pose. */
export class ViewSelector {
  readonly stances: readonly ViewModel[];
  private readonly repeats: number | undefined;

  constructor(stances: readonly ViewModel[], repeats?: number) {
    this.stances = stances;
    this.repeats = repeats;
  }

  /** Starts with the view that serves the box's yaw, and tries the others if that one doubts its fit. */
  inBox(view: WarpedImage, boxed: Boxed): ViewFit {
    const first = viewForYaw(this.stances, boxed.yaw ?? 0);
    let best = this.handedOver(view, this.boxed(view, first, boxed));
    if (best.confidence >= SURE) return best;
    for (const stance of this.stances) {
      const isLikely = boxed.yaw === undefined || yawOutside(stance, boxed.yaw) <= DETECTOR_DOUBT;
      const fit = stance !== first && isLikely && this.boxed(view, stance, boxed);
      if (fit && this.cost(fit) < this.cost(best)) best = fit;
    }
    return this.handedOver(view, best);
  }

  /** From a shape of `stance`'s scheme that lies near the face. */
  near(view: WarpedImage, stance: ViewModel, shape: Shape): ViewFit {
    return this.handedOver(view, this.from(view, stance, shape));
  }

  private handedOver(view: WarpedImage, fit: ViewFit): ViewFit {
    for (let moves = 0; moves < 2 && yawOutside(fit.stance, fit.yaw) > HYSTERESIS; moves++) {
      const stance = viewForYaw(this.stances, fit.yaw);
      if (stance === fit.stance) break;
      const convert = converterTo(schemeById(stance.cascade.model.card.scheme));
      const next = this.from(view, stance, convert(fit.shape, fit.stance.cascade.model.card.scheme)!);
      if (!(this.cost(next) < this.cost(fit))) break;
      fit = next;
    }
    return fit;
  }

  private cost({ stance, yaw, error }: ViewFit): number {
    const gap = Math.min(OVERLAP, yawOutside(stance, yaw));
    return gap > HYSTERESIS ? error * PREFERENCE ** (gap / HYSTERESIS) : error;
  }

  private boxed(view: WarpedImage, stance: ViewModel, { box, kind, angle = 0 }: Boxed): ViewFit {
    const { cascade, mirroring: facing } = stance;
    const { placements, card } = cascade.model;
    const start = frameInBox(placements[kind], facing.box(box), facing.angle(angle));
    return fitOf(
      stance,
      fitInSuppliedBox(cascade, facing.picture(view), start, this.repeats ?? card.repeats),
    );
  }

  private from(view: WarpedImage, stance: ViewModel, shape: Shape): ViewFit {
    const { cascade, mirroring: facing } = stance;
    const { meanShape, card } = cascade.model;
    const start = fitSimilarity(meanShape, facing.shape(shape));
    return fitOf(stance, locateAndFit(cascade, facing.picture(view), start, this.repeats ?? card.repeats));
  }
}

function fitOf(stance: ViewModel, { shape: own, confidence, error, pointConfidence }: ScoredFit): ViewFit {
  const { cascade, mirroring: facing } = stance;
  const shape = facing.shape(own);
  const yaw = poseOfShape(shape, schemeById(cascade.model.card.scheme))?.yaw ?? 0;
  return { stance, shape, yaw, confidence, error, pointConfidence: facing.values(pointConfidence) };
}
