import type { Kernels } from '../../kernels/kernels.ts';
import { Cascade } from '../sdm/fit/cascade.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { Mirroring } from '../../features/mirroring.ts';
import { hiddenAt } from './hidden-points.ts';
import { gapTo, isSide, type MultiviewModel, type YawRange } from './model.ts';

/** A view's model, for heads turned one way. */
export interface ViewModel extends YawRange {
  cascade: Cascade;
  mirroring: Mirroring;
  /** The sign of its yaws; 0 for the frontal view, which serves both. */
  side: number;
  /** A frontal view's jaw is the face's outline, so it hides nothing. */
  hiddenAt(yaw: number): number[];
}

export function loadViews(
  kernels: Kernels,
  { views, hiddenPast }: Pick<MultiviewModel, 'views' | 'hiddenPast'>,
): ViewModel[] {
  return views.flatMap(({ from, to, model }) => {
    const cascade = new Cascade(kernels, model);
    const scheme = schemeById(model.card.scheme);
    const sides = isSide({ from, to }) ? [1, -1] : [0];
    return sides.map((side): ViewModel => ({
      from,
      to,
      cascade,
      side,
      mirroring: new Mirroring(scheme, side < 0),
      hiddenAt: (yaw) => (side ? hiddenAt(hiddenPast, scheme.mirror!, yaw) : []),
    }));
  });
}

/** In degrees; 0 for a yaw that the stance serves. */
export function yawOutside(stance: ViewModel, yaw: number): number {
  return stance.side * yaw < 0 ? stance.from + Math.abs(yaw) : gapTo(stance, yaw);
}

export function viewForYaw(stances: readonly ViewModel[], yaw: number): ViewModel {
  return stances.reduce((best, other) => (yawOutside(other, yaw) < yawOutside(best, yaw) ? other : best));
}
