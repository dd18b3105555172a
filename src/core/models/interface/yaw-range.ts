import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import type { Shape } from '../../shapes/shape.ts';

/** In degrees of yaw, to either side. */
export interface YawRange {
  from: number;
  to: number;
}

export interface SidedYawRange extends YawRange {
  /** The sign of its yaws, or 0 for a frontal range, which covers both sides. */
  side: number;
}

export const VIEW_RANGES = {
  frontal: { from: 0, to: 33 },
  'three-quarter': { from: 33, to: 62 },
  profile: { from: 62, to: 120 },
} satisfies Record<string, YawRange>;

/** A model copes with turns this many degrees wider than those that it was shown. */
export const YAW_MARGIN = 10;
/** An estimate of a single face's yaw may be this far out. */
export const YAW_UNCERTAINTY = 8;
/** The widest turns of a set are too few to be learnt. */
const RARE_SHARE = 0.005;
const SAMPLED_LABELS = 2000;
const NOSE_TIP = 30;

export function isSide({ from }: YawRange): boolean {
  return from > 0;
}

/** How many degrees a yaw lies outside a range. A range with no side covers both. */
export function yawOutside({ from, to, side = 0 }: YawRange & { side?: number }, yaw: number): number {
  const turn = Math.abs(yaw);
  return side * yaw < 0 ? from + turn : Math.max(0, from - turn, turn - to);
}

/** The view that serves a yaw, or comes nearest to it. */
export function viewForYaw<View extends YawRange>(views: readonly View[], yaw: number): View {
  return views.reduce((best, other) => (yawOutside(other, yaw) < yawOutside(best, yaw) ? other : best));
}

export function viewName(yaw: number): string {
  const named = Object.entries(VIEW_RANGES).map(([name, range]) => ({ name, ...range }));
  return viewForYaw(named, yaw).name;
}

/** Without the nose's tip, a scheme's points are too flat to tell a turn by. */
export function canEstimateYaw({ face68 }: Scheme): boolean {
  return face68?.includes(NOSE_TIP) ?? false;
}

/** The widest turn that a model trained on these yaws can be trusted with. */
export function maxTrainedYaw(yaws: readonly number[]): number {
  const widest = yaws.map(Math.abs).sort((a, b) => b - a)[Math.floor(RARE_SHARE * yaws.length)]!;
  return Math.round(widest + YAW_MARGIN);
}

/** For the card of a single SDM. Undefined if the labels tell no pose. */
export function trainedYawRange(labels: readonly Shape[], scheme: Scheme): ModelCard['views'] {
  if (!canEstimateYaw(scheme)) return undefined;
  const every = Math.ceil(labels.length / SAMPLED_LABELS);
  const yaws = labels.flatMap((label, i) => (i % every ? [] : (poseOfShape(label, scheme)?.yaw ?? [])));
  return yaws.length > 0 ? [{ from: 0, to: maxTrainedYaw(yaws), faces: labels.length }] : undefined;
}

export function isUntrained({ views }: ModelCard, yaw: number): boolean {
  return views?.every((range) => yawOutside(range, yaw) > YAW_UNCERTAINTY) ?? false;
}

/** For a model that `isUntrained` for this yaw. */
export function untrainedMessage({ views }: ModelCard, yaw: number): string {
  const [from, to] = [views![0]!.from, views!.at(-1)!.to];
  return (
    `The model was not trained for the ${viewName(yaw)} view at ${Math.round(Math.abs(yaw))}° of yaw: it knows ` +
    `turns ${from > 0 ? `from ${from}° to` : 'up to'} ${to}°. Use head68, or train one model for each view on such faces.`
  );
}
