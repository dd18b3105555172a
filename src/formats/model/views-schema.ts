import { z } from 'zod';
import { schemeById } from '../../core/shapes/schemes.ts';
import type { ViewsModel } from '../../core/views/views-model.ts';
import { asModel, card } from './model-schema.ts';

const sdm = z
  .unknown()
  .transform(asModel)
  .refine((model) => model !== undefined);

const viewsModel: z.ZodType<ViewsModel> = z.object({
  kind: z.literal('views'),
  card,
  views: z
    .array(z.object({ from: z.number().min(0), to: z.number(), model: sdm }))
    .min(1)
    .max(16),
  hiddenPast: z.array(z.number()),
});

export function asViewsModel(decoded: unknown): ViewsModel | undefined {
  const { data } = viewsModel.safeParse(decoded);
  if (!data?.views.every(({ model }) => model.card.scheme === data.card.scheme)) return undefined;
  return schemeById(data.card.scheme).mirror?.length === data.hiddenPast.length ? data : undefined;
}
