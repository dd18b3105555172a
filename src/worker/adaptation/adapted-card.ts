import type { Adaptation, ModelCard } from '../../core/records/model-card.ts';
import { mergeSeen, seenData } from '../../core/seen/seen-data.ts';

interface Sources {
  /** The terms of the frames that were learnt from. */
  terms?: string;
  /** The card of the model that labelled some of them. */
  teacher?: ModelCard;
}

/** The card of a model that was adapted from `base`. It inherits all that its base and its teacher have seen. */
export function adaptedCard(
  base: ModelCard,
  adaptation: Adaptation,
  { terms, teacher }: Sources = {},
): ModelCard {
  const lines = new Set([base.terms, terms].flatMap((text) => text?.split('\n') ?? []));
  const taught = teacher ? seenData(teacher).map((data) => ({ ...data, teacher: true })) : [];
  const seen = mergeSeen([...(base.seen ?? []), ...taught]);
  return {
    ...base,
    terms: [...lines].join('\n') || undefined,
    seen: seen.length > 0 ? seen : undefined,
    adaptations: [...base.adaptations, adaptation],
  };
}
