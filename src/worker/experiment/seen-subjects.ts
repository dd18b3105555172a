import type { CheckedFrame } from '../../contracts/models.ts';
import type { ModelCard } from '../../core/records/model-card.ts';
import { isSeen, moreCertain, type Seen } from '../../core/seen/seen-data.ts';
import { SeenCheck } from '../models/seen-check.ts';

/** What an experiment's model, or the teacher after it in `cards`, has seen of one frame. */
export type SeenLookup = (
  frame: Pick<CheckedFrame, 'subject' | 'media' | 'seen'>,
  digest?: string,
) => Seen | undefined;

export function seenLookup(cards: readonly ModelCard[]): SeenLookup {
  const check = new SeenCheck(cards);
  return (frame, digest) => {
    const [own, teachers] = check.of(frame, digest);
    return moreCertain(own, teachers && { ...teachers, teacher: true });
  };
}

/** One training picture makes its whole subject seen. A picture that was adapted on is only skipped. */
export function subjectSeen(earlier: Seen | undefined, ofFrame: Seen | undefined): Seen | undefined {
  return ofFrame?.step === 'training' ? moreCertain(earlier, ofFrame) : earlier;
}

/** Why a subject is left out, if they are seen. */
export function seenReason(seen: Seen | undefined): string | undefined {
  if (!isSeen(seen)) return undefined;
  return seen!.teacher ? 'the teacher was trained on them.' : 'the model was trained on them.';
}
