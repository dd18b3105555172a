import { z } from 'zod';
import type { ModelCard } from '../../records/model-card.ts';
import { mergeSeen } from '../../seen/seen-data.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { cardSchema, positive, probability } from '../interface/schema.ts';
import { canEstimateYaw, VIEW_RANGES, YAW_MARGIN } from '../interface/yaw-range.ts';
import type { SdmModel } from '../sdm/fit/model.ts';
import type { RangedSdm } from '../sdm/fit/sdm-view.ts';
import { sdmSchema } from '../sdm/schema.ts';

export const MULTIVIEW = 'views';

/** The constants of choosing a view, which training copies into the model. Angles are in degrees. */
const settings = z.object({
  /** A face keeps its view until it is this far past it, so that it does not flicker between two. */
  hysteresis: positive,
  maxHandovers: z.int().min(0).max(16),
  /** A fit this confident, at a yaw that its view serves, makes the other views not worth trying. */
  acceptConfidence: probability,
  /** The detector's yaw may be this far out. */
  detectorYawError: positive,
  /** A fit's expected error is multiplied by this for each `hysteresis` outside its view, up to `maxOutside`. */
  outsidePenalty: positive,
  maxOutside: positive,
});

/** One SDM for each view, all of one scheme. */
export interface MultiviewModel {
  card: ModelCard;
  settings: z.infer<typeof settings>;
  /** From the front to the profile. */
  views: RangedSdm[];
  /** For each point, the yaw to the left past which the head hides it. */
  hiddenPast: number[];
}

const rangedSdm = z.object({ from: z.number().min(0), to: z.number(), model: sdmSchema });

function partsAgree({ card, views, hiddenPast }: MultiviewModel): boolean {
  const isOneScheme = views.every(({ model }) => model.card.scheme === card.scheme);
  return isOneScheme && schemeById(card.scheme).mirror?.length === hiddenPast.length;
}

export const multiviewSchema: z.ZodType<MultiviewModel> = z
  .object({
    card: cardSchema,
    settings,
    views: z.array(rangedSdm).min(1).max(16),
    hiddenPast: z.array(z.number()),
  })
  .pipe(z.custom((model) => partsAgree(model as MultiviewModel)));

/** A view also learns from faces this many degrees past its range, so that its neighbour can hand over. */
export const OVERLAP = 13;
export const MULTIVIEW_DEFAULTS: MultiviewModel['settings'] = {
  hysteresis: 4,
  maxHandovers: 2,
  acceptConfidence: 0.9,
  detectorYawError: 25,
  outsidePenalty: 1.3,
  maxOutside: OVERLAP,
};

/** Merges the views' cards into one. */
export function cardOfViews(views: readonly RangedSdm[], faces: number): ModelCard {
  const cards = views.map(({ model }) => model.card);
  const terms = new Set(cards.flatMap(({ terms }) => terms ?? []));
  const seen = mergeSeen(cards.flatMap((card) => card.seen ?? []));
  const lastError = ({ stageErrors }: ModelCard, stage: number): number =>
    stageErrors[stage] ?? stageErrors.at(-1)!;
  return {
    ...cards[0]!,
    kind: MULTIVIEW,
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

/**
 * Makes a single SDM the frontal view, which serves turns up to `limit`, and adds another model's views beyond that.
 * The default limit is as far as the SDM's own faces were turned. Returns the SDM itself if no view can be added.
 */
export function addSideViews(
  model: SdmModel,
  sides: MultiviewModel,
  limit?: number,
): SdmModel | MultiviewModel {
  const trained = model.card.views?.[0]?.to ?? 0;
  const to = limit ?? Math.max(VIEW_RANGES.frontal.to, trained - YAW_MARGIN);
  const further = sides.views.filter((view) => view.to > Math.max(to, limit ?? trained));
  if (further.length === 0 || !canEstimateYaw(schemeById(model.card.scheme))) return model;
  const views = [
    { from: 0, to, model },
    ...further.map((view) => ({ ...view, from: Math.max(view.from, to) })),
  ];
  return { ...sides, card: cardOfViews(views, model.card.faces + sides.card.faces), views };
}
