// A transferred model as plain data: a base model, which fits first, and what turns its fit into a lab's own points.
import { z } from 'zod';
import { descriptorLength, type Descriptor } from '../../features/descriptor.ts';
import type { ModelCard } from '../../records/model-card.ts';
import { schemeById } from '../../shapes/schemes.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { Model } from '../interface/model.ts';
import { bytesAs, cardSchema, floats, hasSize, probability, quantised } from '../interface/schema.ts';
import { sdmSchema } from '../sdm/schema.ts';

/** What every patch stage reads. Model files do not store it, so it must never change. */
export const PATCH: Descriptor = {
  kind: 'soft',
  bins: 8,
  grids: [{ level: 1, cells: 4, spacing: 3 }],
  norm: 'l1-sqrt',
  gain: 3,
};
export const PATCH_LENGTH = descriptorLength(PATCH);

const point = z.int().min(0);
const shape = bytesAs<Shape>(Float64Array).refine((values) => values.every((x) => Math.abs(x) < 100));

const patchStage = z.object({
  /** Canonical pixels between the outer eye corners. */
  scale: z.number().min(4).max(400),
  /** One for each point. Its regressor gives a step in x and in y to each of the `moved` points, and the steps add up. */
  patches: z.array(
    z.object({ moved: z.array(point).min(1), regressor: z.object({ weights: quantised, bias: floats }) }),
  ),
});

const transferModel = z.object({
  card: cardSchema,
  base: z.unknown(),
  regression: z.object({
    baseMean: shape,
    mean: shape,
    points: z.array(
      z.object({
        inputs: z.array(point).min(1),
        anchor: z.array(z.number()),
        features: z.array(z.object({ low: z.number(), high: z.number(), x: z.number(), y: z.number() })),
      }),
    ),
  }),
  stages: z.array(patchStage),
  /** An SDM that was trained from nothing, and the share by which fits move toward its fits. */
  partner: z.object({ model: sdmSchema, share: probability }).optional(),
  /** (count × 2p): a sample of the cross-validated errors, in face units. */
  errors: floats,
  /** (2p): what personalisation adds to every fit, in face units. */
  offsets: z.array(z.number()).optional(),
});

export type PatchStageData = z.infer<typeof patchStage>;
export type TransferModel = Omit<z.infer<typeof transferModel>, 'card' | 'base'> & {
  card: ModelCard;
  base: Model;
};

/** What adaptation added to one of the base's parameter sets, and to the model's own points. */
export interface TransferPersonal extends Pick<TransferModel, 'offsets'> {
  base: object;
}

/** The kernels check no bounds, so every size must agree before they see the model. */
function sizesAgree({ card, base, regression, stages, partner, errors, offsets }: TransferModel): boolean {
  const count = schemeById(card.scheme).pointCount;
  const baseCount = schemeById(base.card.scheme).pointCount;
  return (
    card.stages === base.card.stages &&
    regression.baseMean.length === 2 * baseCount &&
    regression.mean.length === 2 * count &&
    regression.points.length === count &&
    regression.points.every(
      ({ inputs, anchor, features }) =>
        inputs.every((input) => input < baseCount) &&
        anchor.length <= inputs.length &&
        features.length <= 2 * inputs.length,
    ) &&
    (!partner || partner.model.meanShape.length === 2 * count) &&
    errors.length % (2 * count) === 0 &&
    (!offsets || offsets.length === 2 * count) &&
    stages.every(
      ({ patches }) =>
        patches.length === count &&
        patches.every(
          ({ moved, regressor: { weights, bias } }) =>
            moved.every((one) => one < count) &&
            bias.length === 2 * moved.length &&
            hasSize(weights, bias.length, PATCH_LENGTH),
        ),
    )
  );
}

export function transferSchema(parseBase: (stored: unknown) => Model | undefined): z.ZodType<TransferModel> {
  return transferModel
    .transform((model) => ({ ...model, base: parseBase(model.base) }))
    .pipe(
      z.custom(
        (model) => Boolean((model as Partial<TransferModel>).base) && sizesAgree(model as TransferModel),
      ),
    );
}
