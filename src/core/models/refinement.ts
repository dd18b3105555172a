import { isPersonal, sdmsOf } from './sdm/adapt/personal.ts';
import { InputError } from '../errors.ts';
import type { ModelCard } from '../records/model-card.ts';
import { MIN_REFINER_FACES } from './sdm/train/plan.ts';
import type { Model } from './interface/model.ts';

/** Whether asking for the refiner changes a model's fits, as far as its card tells. */
export function offersRefiner({ appearanceViews, adaptations, views, faces }: ModelCard): boolean {
  const counts = views && views.length > 1 ? views.map((view) => view.faces) : [faces];
  return !appearanceViews && adaptations.length === 0 && Math.max(...counts) >= MIN_REFINER_FACES;
}

export function canRefine(model: Model): boolean {
  return sdmsOf(model).some((sdm) => sdm.refiner && (sdm.refines || !isPersonal(sdm)));
}

/** Refuses to pass plain fits off as refined ones. */
export function requireRefiner(model: Model): void {
  if (canRefine(model)) return;
  const sdms = sdmsOf(model);
  const reason =
    sdms.length === 0
      ? 'An appearance model has no refiner'
      : sdms.some(({ refiner }) => refiner)
        ? 'A model that was adapted without labels cannot use the refiner'
        : `A model that was trained on fewer than ${MIN_REFINER_FACES} faces has no refiner`;
  throw new InputError(`${reason}. Leave out --refine.`);
}
