import type { WarpedImage } from '../../features/face-features.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import { sum } from '../../numbers.ts';
import { scaleOf } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../../shapes/shape.ts';
import type { Personaliser } from '../interface/adaptation.ts';
import type { ViewModel } from '../interface/fitter.ts';
import { viewForYaw } from '../interface/yaw-range.ts';
import { stepTo } from '../sdm/fit/cascade.ts';
import { TransferView } from './fitter.ts';
import type { TransferPersonal } from './model.ts';
import type { TransferPredictor } from './predictor.ts';

const MIN_POINTS = 3;
/** The offsets are drawn toward zero as if by this many labels. */
const PRIOR_LABELS = 1;

interface Sample {
  base: object;
  /** What the model would still miss if its base fitted this face as it is taught to. */
  residual: Shape;
}

/** Teaches the base each label in its own points, and keeps the mean of what is then left as an offset. */
export class TransferPersonaliser implements Personaliser<Sample> {
  private readonly predictor: TransferPredictor;
  private readonly base: Personaliser;
  private readonly views: TransferView[];

  constructor(predictor: TransferPredictor, base: Personaliser, baseViews: readonly ViewModel[]) {
    this.predictor = predictor;
    this.base = base;
    this.views = baseViews.map((view) => new TransferView(predictor, view));
  }

  refusal(label: Shape): string | undefined {
    return this.hasPose(label) ? this.base.refusal(this.predictor.roughBase(label)) : undefined;
  }

  prepare(image: WarpedImage, label: Shape): Sample | undefined {
    const { views, predictor } = this;
    if (!this.hasPose(label)) return undefined;
    const view = viewForYaw(views, poseOfShape(label, views[0]!.scheme)?.yaw ?? 0);
    const baseLabel = view.inBase(image, label);
    const base = this.base.prepare(image, baseLabel);
    return base && { base, residual: stepTo(label, predictor.predict(image, baseLabel)) };
  }

  learn(samples: readonly Sample[]): TransferPersonal[] {
    const { offsets: before, regression } = this.predictor.model;
    const offsets = Array.from(regression.mean, (_, i) => {
      const residuals = samples.map(({ residual }) => residual[i]!).filter(Number.isFinite);
      return (before?.[i] ?? 0) + sum(residuals) / (residuals.length + PRIOR_LABELS);
    });
    return this.base.learn(samples.map(({ base }) => base)).map((base) => ({ base, offsets }));
  }

  private hasPose(label: Shape): boolean {
    const pose = fitSimilarity(this.predictor.model.regression.mean, label);
    return presentPoints(label).length >= MIN_POINTS && scaleOf(pose) > 0;
  }
}
