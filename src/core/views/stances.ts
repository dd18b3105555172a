import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import { schemeById } from '../shapes/schemes.ts';
import { Facing } from './facing.ts';
import { hiddenAt } from './hidden-points.ts';
import { gapTo, isSide, type ViewsModel, type YawRange } from './views-model.ts';

/** A view's model, for heads turned one way. */
export interface Stance extends YawRange {
  cascade: Cascade;
  facing: Facing;
  /** The sign of its yaws; 0 for the frontal view, which serves both. */
  side: number;
  /** A frontal view's jaw is the face's outline, so it hides nothing. */
  hiddenAt(yaw: number): number[];
}

export function stancesOf(
  kernels: Kernels,
  { views, hiddenPast }: Pick<ViewsModel, 'views' | 'hiddenPast'>,
): Stance[] {
  return views.flatMap(({ from, to, model }) => {
    const cascade = new Cascade(kernels, model);
    const scheme = schemeById(model.card.scheme);
    const sides = isSide({ from, to }) ? [1, -1] : [0];
    return sides.map((side): Stance => ({
      from,
      to,
      cascade,
      side,
      facing: new Facing(scheme, side < 0),
      hiddenAt: (yaw) => (side ? hiddenAt(hiddenPast, scheme.mirror!, yaw) : []),
    }));
  });
}

/** In degrees; 0 for a yaw that the stance serves. */
export function gapToStance(stance: Stance, yaw: number): number {
  return stance.side * yaw < 0 ? stance.from + Math.abs(yaw) : gapTo(stance, yaw);
}

export function nearestStance(stances: readonly Stance[], yaw: number): Stance {
  return stances.reduce((best, other) => (gapToStance(other, yaw) < gapToStance(best, yaw) ? other : best));
}
