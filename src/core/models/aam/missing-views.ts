import type { ModelCard } from '../../records/model-card.ts';
import { VIEW_NAMES } from './model.ts';

/** A side view needs this many faces in its outermost pose class. */
export const MIN_PROFILES = 20;

/** Gives a warning for an appearance model that lacks a side view. */
export function missingViews({ appearanceViews: views }: ModelCard): string[] {
  const missing = VIEW_NAMES.filter((name) => views && !views.includes(name));
  if (missing.length === 0) return [];
  return [
    `This model has no ${missing.join(' or ')} view, so it will not fit such profiles. ` +
      `A side view needs ${MIN_PROFILES} labelled faces turned by more than 52.5°, mirror images included.`,
  ];
}
