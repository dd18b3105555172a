import { z } from 'zod';
import { blockNorms, descriptorLength } from '../../features/descriptor.ts';
import { featureCount } from '../../features/face-features.ts';
import type { Quantised } from '../../linalg/quantised.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { bytesAs, cardSchema, floats, placement, quantised } from '../interface/schema.ts';
import { confidenceFeatureCount } from './fit/confidence-estimator.ts';
import type { SdmModel, StagePlan, TrainedStage } from './fit/model.ts';
import type { RefinerNetwork } from './fit/refiner.ts';
import { COMPONENT_COUNT } from './fit/residual-kernel.ts';

const regressor = z.object({ weights: quantised, bias: floats });
const line = z.object({ offset: z.number(), slope: z.number() });
const calibration = z.object({ odds: line, error: line });
const normalisation = { norm: z.enum(blockNorms), gain: z.number().positive().max(100) };
const grid = z.object({
  level: z.int().min(1).max(4),
  cells: z.int().min(1).max(6),
  spacing: z.int().min(1).max(8),
});

const plan = z.object({
  scale: z.number().min(4).max(400),
  align: z.enum(['none', 'rotation', 'similarity']),
  descriptor: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('max'), ...normalisation }),
    z.object({
      kind: z.literal('soft'),
      bins: z.literal([4, 6, 8]),
      grids: z.array(grid).min(1),
      ...normalisation,
    }),
  ]),
  points: z.array(z.int().min(0)).min(1),
  shapeGain: z.number().min(0),
  hidden: z.object({ units: z.int().min(1).max(4096), seed: z.int() }).optional(),
});

const refinerNetwork = z.object({
  plan,
  patches: z.array(
    z.object({
      moved: z.array(z.int().min(0)),
      perceptron: z.object({
        first: z.object({ weights: bytesAs(Uint8Array), scales: floats, biases: floats }),
        further: z.array(z.object({ weights: floats, biases: floats })).length(1),
      }),
    }),
  ),
});

const memory = z.array(z.object({ shape: floats, features: bytesAs(Int8Array), gain: floats }));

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
function sizesAgree({
  card,
  meanShape,
  locator,
  stages,
  refiner = [],
  memory: faces = [],
  judge,
}: SdmModel): boolean {
  const { pointCount } = schemeById(card.scheme);
  const holds = ({ scales, values }: Quantised, columns: number, rows = scales.length): boolean =>
    scales.length === rows && values.length === rows * columns;
  const width = (plan: StagePlan): number => featureCount(plan, pointCount);
  const gives = ({ plan, regressor }: TrainedStage, outputs: number, columns = width(plan)): boolean =>
    plan.points.every((point) => point < pointCount) &&
    regressor.bias.length === outputs &&
    holds(regressor.weights, columns, outputs);
  const outputs = 2 * pointCount;
  return (
    meanShape.length === outputs &&
    stages.length === card.stages &&
    gives(judge, 1 + pointCount, confidenceFeatureCount(judge.plan, pointCount)) &&
    faces.every(
      ({ shape, features, gain }) =>
        shape.length === outputs &&
        gain.length === COMPONENT_COUNT * outputs &&
        features.length === featureCount(stages.at(-1)!.plan, pointCount),
    ) &&
    refiner.every((member) => networkFits(member, pointCount)) &&
    locator.every((stage) => gives(stage, outputs)) &&
    stages.every(
      (stage) =>
        gives(stage, outputs) &&
        holds(stage.prior.factor, width(stage.plan)) &&
        (!stage.personal || holds(stage.personal, width(stage.plan), outputs)) &&
        stage.steps.length % outputs === 0,
    )
  );
}

const model: z.ZodType<SdmModel> = z.object({
  card: cardSchema,
  meanShape: bytesAs(Float64Array).refine((shape) => shape.every((value) => Math.abs(value) < 20)),
  samples: z.int().min(1),
  placements: z.object({ detected: placement, supplied: placement }),
  locator: z.array(z.object({ plan, regressor })).min(1),
  refiner: z.array(refinerNetwork).min(1).optional(),
  refines: z.boolean().optional(),
  memory: memory.optional(),
  stages: z.array(
    z.object({
      plan,
      regressor,
      personal: quantised.optional(),
      prior: z.object({ factor: quantised, floor: z.number().positive() }),
      steps: floats,
    }),
  ),
  judge: z.object({
    plan,
    regressor,
    calibration: z.object({ face: calibration, point: calibration }),
    review: z.object({ below: z.number().min(0).max(1), drift: z.number().min(0) }).optional(),
  }),
});

export function asSdmModel(decoded: unknown): SdmModel | undefined {
  const { data } = model.safeParse(decoded);
  return data && sizesAgree(data) ? data : undefined;
}
