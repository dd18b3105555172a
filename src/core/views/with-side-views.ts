import type { Model } from '../sdm/model.ts';
import { schemeById } from '../shapes/schemes.ts';
import { GRACE, tellsYaw } from './reach.ts';
import { cardOfViews, VIEW_RANGES, type HeadView, type ViewsModel } from './views-model.ts';

/**
 * A single SDM as the frontal view, which serves turns up to `limit`, and beyond it the side views of another
 * model. The default limit is as far as the SDM's own faces were turned, since its labels are the lab's own.
 */
export function withSideViews(model: Model, sides: ViewsModel | undefined, limit?: number): ViewsModel {
  const reach = model.card.views?.[0]?.to;
  const to = limit ?? Math.max(VIEW_RANGES.frontal.to, (reach ?? 0) - GRACE);
  const further =
    sides && tellsYaw(schemeById(model.card.scheme)) ? sides.views.filter((view) => view.to > to) : [];
  const views: HeadView[] = [
    { from: 0, to, model },
    ...further.map((view) => ({ ...view, from: Math.max(view.from, to) })),
  ];
  if (further.length === 0) return { kind: 'views', card: model.card, views, hiddenPast: [] };
  return { ...sides!, card: cardOfViews(views, model.card.faces + sides!.card.faces), views };
}
