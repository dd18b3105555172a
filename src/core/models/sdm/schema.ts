import { z } from 'zod';
import { descriptorLength } from '../../features/descriptor.ts';
import { featureCount } from '../../features/face-features.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { hasSize } from '../interface/schema.ts';
import { confidenceFeatureCount } from './fit/confidence-estimator.ts';
import {
  sdmModel,
  type PatchNetworkData,
  type SdmModel,
  type StagePlan,
  type TrainedStage,
} from './fit/model.ts';
import { COMPONENT_COUNT } from './fit/settings.ts';

function networkFits(
  { plan, patches, mixer }: PatchNetworkData,
  pointCount: number,
  outputs: number,
): boolean {
  const inputs = descriptorLength(plan.descriptor);
  const maps = (
    { weights, biases }: Record<'weights' | 'biases', ArrayLike<number>>,
    from: number,
    to: number,
  ): boolean => weights.length === from * to && biases.length === to;
  const mixed = mixer?.layers[0]!.biases.length ?? 0;
  return (
    inputs % 16 === 0 &&
    // With fewer bins, a block is written a little past its end, which is the next patch.
    plan.descriptor.kind === 'soft' &&
    plan.descriptor.bins === 8 &&
    patches.length === plan.points.length &&
    plan.points.every((point) => point < pointCount) &&
    patches.every(({ moved, perceptron: { first, further } }) => {
      const units = first.scales.length;
      return (
        units % 4 === 0 &&
        units >= (mixer?.shared ?? 0) &&
        maps(first, inputs, units) &&
        maps(further[0]!, units, moved.length) &&
        moved.every((output) => output < outputs)
      );
    }) &&
    (!mixer ||
      (maps(mixer.layers[0]!, patches.length * mixer.shared + 2 * pointCount, mixed) &&
        maps(mixer.layers[1]!, mixed, outputs)))
  );
}

/** The kernels check no bounds, so every size must agree before they see the model. */
function sizesAgree(model: SdmModel): boolean {
  const {
    card,
    meanShape,
    locator,
    initialiser = [],
    stages,
    refiner = [],
    exemplars = [],
    confidence,
    hiddenPast,
  } = model;
  const { pointCount, mirror } = schemeById(card.scheme);
  const width = (plan: StagePlan): number => featureCount(plan, pointCount);
  const gives = ({ plan, regressor }: TrainedStage, outputs: number, columns = width(plan)): boolean =>
    plan.points.every((point) => point < pointCount) &&
    regressor.bias.length === outputs &&
    hasSize(regressor.weights, outputs, columns);
  const outputs = 2 * pointCount;
  return (
    meanShape.length === outputs &&
    stages.length === card.stages &&
    ('network' in confidence
      ? networkFits(confidence.network, pointCount, 2 + pointCount) && locator.length + initialiser.length > 0
      : gives(confidence, 1 + pointCount, confidenceFeatureCount(confidence.plan, pointCount)) &&
        locator.length > 0) &&
    (!hiddenPast || ('network' in confidence && hiddenPast.length === mirror?.length)) &&
    exemplars.every(
      ({ shape, features, gain }) =>
        shape.length === outputs &&
        gain.length === COMPONENT_COUNT * outputs &&
        features.length === width(stages.at(-1)!.plan),
    ) &&
    [...initialiser, ...refiner].every((network) => networkFits(network, pointCount, outputs)) &&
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
