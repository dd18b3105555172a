import { z } from 'zod';
import { descriptorLength } from '../../features/descriptor.ts';
import { featureCount } from '../../features/face-features.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { hasSize } from '../interface/schema.ts';
import { confidenceFeatureCount } from './fit/confidence-estimator.ts';
import {
  sdmModel,
  type RefinerNetwork,
  type SdmModel,
  type StagePlan,
  type TrainedStage,
} from './fit/model.ts';
import { COMPONENT_COUNT } from './fit/settings.ts';

function networkFits({ plan, patches }: RefinerNetwork, pointCount: number): boolean {
  const inputs = descriptorLength(plan.descriptor);
  return (
    inputs % 16 === 0 &&
    patches.length === plan.points.length &&
    plan.points.every((point) => point < pointCount) &&
    patches.every(({ moved, perceptron: { first, further } }) => {
      const units = first.biases.length;
      return (
        units % 4 === 0 &&
        first.scales.length === units &&
        first.weights.length === units * inputs &&
        further[0]!.weights.length === units * moved.length &&
        further[0]!.biases.length === moved.length &&
        moved.every((coordinate) => coordinate < 2 * pointCount)
      );
    })
  );
}

/** The kernels check no bounds, so every size must agree before they see the model. */
function sizesAgree(model: SdmModel): boolean {
  const { card, meanShape, locator, stages, refiner = [], exemplars = [], confidence } = model;
  const { pointCount } = schemeById(card.scheme);
  const width = (plan: StagePlan): number => featureCount(plan, pointCount);
  const gives = ({ plan, regressor }: TrainedStage, outputs: number, columns = width(plan)): boolean =>
    plan.points.every((point) => point < pointCount) &&
    regressor.bias.length === outputs &&
    hasSize(regressor.weights, outputs, columns);
  const outputs = 2 * pointCount;
  return (
    meanShape.length === outputs &&
    stages.length === card.stages &&
    gives(confidence, 1 + pointCount, confidenceFeatureCount(confidence.plan, pointCount)) &&
    exemplars.every(
      ({ shape, features, gain }) =>
        shape.length === outputs &&
        gain.length === COMPONENT_COUNT * outputs &&
        features.length === width(stages.at(-1)!.plan),
    ) &&
    refiner.every((network) => networkFits(network, pointCount)) &&
    [...locator, ...stages].every((stage) => gives(stage, outputs)) &&
    stages.every(
      ({ plan, prior, personal, steps }) =>
        hasSize(prior.factor, prior.factor.scales.length, width(plan)) &&
        (!personal || hasSize(personal, outputs, width(plan))) &&
        steps.length % outputs === 0,
    )
  );
}

export const sdmSchema: z.ZodType<SdmModel> = sdmModel.pipe(
  z.custom((model) => sizesAgree(model as SdmModel)),
);
