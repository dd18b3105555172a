import { z } from 'zod';
import { schemeById } from '../../shapes/schemes.ts';
import { cardSchema } from '../interface/schema.ts';
import { asSdmModel } from '../sdm/schema.ts';
import type { MultiviewModel } from './model.ts';

const sdm = z
  .unknown()
  .transform(asSdmModel)
  .refine((model) => model !== undefined);

const viewsModel: z.ZodType<MultiviewModel> = z.object({
  card: cardSchema,
  views: z
    .array(z.object({ from: z.number().min(0), to: z.number(), model: sdm }))
    .min(1)
    .max(16),
  hiddenPast: z.array(z.number()),
});

export function asMultiviewModel(decoded: unknown): MultiviewModel | undefined {
  const { data } = viewsModel.safeParse(decoded);
  if (!data?.views.every(({ model }) => model.card.scheme === data.card.scheme)) return undefined;
  return schemeById(data.card.scheme).mirror?.length === data.hiddenPast.length ? data : undefined;
}
