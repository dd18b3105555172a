import type { CheckedFrame } from '../../contracts/models.ts';
import type { ModelCard } from '../../core/records/model-card.ts';
import { moreCertain, seenData, SeenIndex, type Seen } from '../../core/seen/seen-data.ts';

type Located = Pick<CheckedFrame, 'subject' | 'media' | 'seen'>;

/** Tells whether each of some models has seen a frame, from its card and from the frame's library. */
export class SeenCheck {
  private readonly byCard: SeenIndex[];
  /** A library's record of its subjects is more reliable than the bare names on a card. */
  private readonly withoutBareNames: SeenIndex[];

  constructor(cards: readonly ModelCard[]) {
    const data = cards.map(seenData);
    this.byCard = data.map((parts) => new SeenIndex(parts));
    this.withoutBareNames = data.map(
      (parts) =>
        new SeenIndex(
          parts.map((part) => ({ ...part, subjects: part.subjects.filter(({ origin }) => origin) })),
        ),
    );
  }

  /**
   * A training picture reveals that its subject was seen, so an answer is final only once every frame has been
   * checked.
   */
  of(frame: Located, digest?: string): (Seen | undefined)[] {
    return this.byCard.map((index, model) => {
      const inLibrary = frame.seen?.[model];
      if (inLibrary === undefined) return index.of(frame, digest);
      return moreCertain(inLibrary ?? undefined, this.withoutBareNames[model]!.of(frame, digest));
    });
  }
}

/** Such a frame is never scored: the model has been given the answer. */
export function isAdaptedOn(seen: Seen | undefined): boolean {
  return seen?.step === 'adaptation' && !seen.teacher;
}
