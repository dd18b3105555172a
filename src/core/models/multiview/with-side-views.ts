import type { SdmModel } from '../sdm/fit/model.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { YAW_MARGIN, canEstimateYaw } from '../interface/yaw-range.ts';
import { cardOfViews, VIEW_RANGES, type HeadView, type MultiviewModel } from './model.ts';

/**
 * A single SDM as the frontal view, which serves turns up to `limit`, and beyond it the side views of another
 * model. The default limit is as far as the SDM's own faces were turned, since its labels are the lab's own.
 */
export function withSideViews(
  model: SdmModel,
  sides: MultiviewModel | undefined,
  limit?: number,
): MultiviewModel {
  const reach = model.card.views?.[0]?.to;
  const to = limit ?? Math.max(VIEW_RANGES.frontal.to, (reach ?? 0) - YAW_MARGIN);
  const further =
    sides && canEstimateYaw(schemeById(model.card.scheme)) ? sides.views.filter((view) => view.to > to) : [];
  const views: HeadView[] = [
    { from: 0, to, model },
    ...further.map((view) => ({ ...view, from: Math.max(view.from, to) })),
  ];
  if (further.length === 0) return { kind: 'views', card: model.card, views, hiddenPast: [] };
  return { ...sides!, card: cardOfViews(views, model.card.faces + sides!.card.faces), views };
}
