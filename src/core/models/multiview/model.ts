import type { ModelCard } from '../../records/model-card.ts';
import type { SdmModel } from '../sdm/fit/model.ts';
import { mergeSeen } from '../../seen/seen-data.ts';

/** In degrees of yaw, to either side. */
export interface YawRange {
  from: number;
  to: number;
}

/** One SDM, and the turns that it serves. A side view knows heads that face left, and mirrors the others. */
export interface HeadView extends YawRange {
  model: SdmModel;
}

/** One SDM for each view, all of one scheme. */
export interface MultiviewModel {
  kind: 'views';
  card: ModelCard;
  /** From the front to the profile. */
  views: HeadView[];
  /** For each point, the yaw to the left past which the head hides it. */
  hiddenPast: number[];
}

export const VIEW_RANGES = {
  frontal: { from: 0, to: 33 },
  'three-quarter': { from: 33, to: 62 },
  profile: { from: 62, to: 120 },
} satisfies Record<string, YawRange>;

/** A view also learns from faces this many degrees past its range, so that its neighbour can hand over. */
export const OVERLAP = 13;
/** In `hiddenPast`, for a point that is always seen. */
export const NEVER_HIDDEN = 360;

export function isSide({ from }: YawRange): boolean {
  return from > 0;
}

/** In degrees; 0 within the range. */
export function gapTo({ from, to }: YawRange, yaw: number): number {
  return Math.max(0, from - Math.abs(yaw), Math.abs(yaw) - to);
}

/** The index of the view that serves a yaw, or comes nearest to it. */
function nearestView(views: readonly YawRange[], yaw: number): number {
  const gaps = views.map((view) => gapTo(view, yaw));
  return gaps.indexOf(Math.min(...gaps));
}

export function viewName(yaw: number): string {
  return Object.keys(VIEW_RANGES)[nearestView(Object.values(VIEW_RANGES), yaw)]!;
}

/** The first view's card, made to speak for all. */
export function cardOfViews(views: readonly HeadView[], faces: number): ModelCard {
  const cards = views.map(({ model }) => model.card);
  const terms = new Set(cards.flatMap(({ terms }) => terms ?? []));
  const seen = mergeSeen(cards.flatMap((card) => card.seen ?? []));
  const lastError = ({ stageErrors }: ModelCard, stage: number): number =>
    stageErrors[stage] ?? stageErrors.at(-1)!;
  return {
    ...cards[0]!,
    faces,
    subjects: [...new Set(cards.flatMap(({ subjects }) => subjects))],
    seen: seen.length > 0 ? seen : undefined,
    stageErrors: cards[0]!.stageErrors.map(
      (_, stage) => cards.reduce((sum, card) => sum + lastError(card, stage), 0) / cards.length,
    ),
    terms: [...terms].join('\n') || undefined,
    views: views.map(({ from, to, model }) => ({ from, to, faces: model.card.faces })),
  };
}
