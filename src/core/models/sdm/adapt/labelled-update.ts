import { unwarped } from '../../../features/face-features.ts';
import type { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Quantised } from '../../../linalg/quantised.ts';
import { clamp } from '../../../numbers.ts';
import { Random } from '../../../random.ts';
import type { GreyImage } from '../../../records/frame.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { stepTo, takeStep } from '../fit/cascade.ts';
import type { SdmPredictor } from '../fit/predictor.ts';
import { StageUpdater, type RegressionSample } from './stage-updater.ts';

const STARTS = { fewest: 2, most: 48 };
/** The update's time grows with the size of its block, so many images get fewer starts each. */
const BLOCK_SAMPLES = 192;
/** The weight of one labelled image, as a share of the whole generic training set. */
const IMAGE_WEIGHT = 0.02;
/** With whole steps, the update would fit the scatter of the starts more than it fits the subject. */
const STEP_SHARE = 0.5;

export interface LabelledImage {
  image: GreyImage;
  /** With no point missing. */
  whole: Shape;
}

/**
 * Starts one stage from each label, displaced by steps that it met in training, and applies Greville's update
 * in one block. Stages do not depend on each other here. Returns the stage's personal weights.
 */
export function updateStageFromLabels(
  kernels: Kernels,
  predictor: SdmPredictor,
  pyramid: Pyramid,
  index: number,
  examples: readonly LabelledImage[],
): Quantised {
  using _ = kernels.heap.scope();
  const { meanShape, samples, stages } = predictor.model;
  const stage = predictor.stages[index]!;
  const { steps } = stages[index]!;
  const starts = clamp(Math.floor(BLOCK_SAMPLES / examples.length), STARTS.fewest, STARTS.most);
  const random = new Random(1, index);
  const batch: RegressionSample[] = [];
  for (const { image, whole } of examples) {
    const warped = unwarped(pyramid.load(image));
    const frame = fitSimilarity(meanShape, whole);
    for (let start = 0; start < starts; start++) {
      const row = random.below(steps.length / whole.length) * whole.length;
      const backwards = steps.subarray(row, row + whole.length).map((step) => -STEP_SHARE * step);
      const fit = { shape: whole.slice(), frame };
      takeStep(fit, backwards);
      stage.advance(warped, fit);
      batch.push({ features: stage.extractor.features.slice(), residual: stepTo(whole, fit) });
    }
  }
  const weight = (IMAGE_WEIGHT * samples) / starts;
  return new StageUpdater(kernels, stages[index]!, batch.length).update(batch, weight);
}
