import type { Kernels } from '../../kernels/kernels.ts';
import { learnPointRegression, sharedPoints, type FitAndLabel } from '../../shapes/point-regression.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import type { ViewFitter } from '../interface/fitter.ts';
import type { Model } from '../interface/model.ts';
import { TransferViewFitter } from './fitter.ts';
import { TransferPredictor } from './predictor.ts';

/**
 * Makes the fitter of `base` give the points of `scheme`, as the examples have them. It trains no stages, so it is quick
 * enough for a person to wait for. Undefined unless the examples and the base together place every point.
 */
export function taughtFitter(
  kernels: Kernels,
  base: Model,
  fitter: ViewFitter,
  scheme: Scheme,
  examples: readonly FitAndLabel[],
): ViewFitter | undefined {
  if (examples.length === 0) return undefined;
  const [view] = fitter.views;
  const regression = learnPointRegression(examples, view!.meanShape, sharedPoints(view!.scheme, scheme));
  if (regression.mean.some(Number.isNaN)) return undefined;
  const model = {
    card: { ...base.card, scheme: scheme.id },
    base,
    regression,
    stages: [],
    errors: new Float32Array(),
  };
  return new TransferViewFitter(new TransferPredictor(kernels, model), fitter);
}
