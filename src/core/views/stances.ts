import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import { schemeById } from '../shapes/schemes.ts';
import { Facing } from './facing.ts';
import { gapTo, isSide, type HeadView, type YawRange } from './views-model.ts';

/** A view's model, for heads turned one way. */
export interface Stance extends YawRange {
  cascade: Cascade;
  facing: Facing;
  /** The sign of its yaws; 0 for the frontal view, which serves both. */
  side: number;
}

export function stancesOf(kernels: Kernels, views: readonly HeadView[]): Stance[] {
  return views.flatMap(({ from, to, model }) => {
    const cascade = new Cascade(kernels, model);
    const scheme = schemeById(model.card.scheme);
    const sides = isSide({ from, to }) ? [1, -1] : [0];
    return sides.map((side) => ({ from, to, cascade, side, facing: new Facing(scheme, side < 0) }));
  });
}

/** In degrees; 0 for a yaw that the stance serves. */
export function gapToStance(stance: Stance, yaw: number): number {
  return stance.side * yaw < 0 ? stance.from + Math.abs(yaw) : gapTo(stance, yaw);
}

export function nearestStance(stances: readonly Stance[], yaw: number): Stance {
  return stances.reduce((best, other) => (gapToStance(other, yaw) < gapToStance(best, yaw) ? other : best));
}
