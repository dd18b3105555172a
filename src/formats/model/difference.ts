import { z } from 'zod';
import type { Personal } from '../../core/models/interface/adaptation.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { personalOf, withPersonal } from '../../core/models/registry.ts';
import type { ModelCard } from '../../core/records/model-card.ts';

/** A personal model without its generic part, which many of them share as one file in the same folder. */
export interface Difference {
  kind: 'difference';
  base: string;
  /** Without the record of the training data, which the base holds. */
  card: ModelCard;
  personals: Personal;
}

/** Only its outline: the parts are checked once they are joined to the base. */
const difference = z.object({
  base: z.string().regex(/^base-[\da-f]{16}\.model$/),
  card: z.looseObject({ seen: z.array(z.unknown()).optional() }),
  personals: z.array(z.looseObject({})),
});

export function isDifference(decoded: unknown): boolean {
  return (decoded as Partial<Difference> | undefined)?.kind === 'difference';
}

export function genericOf(model: Model): Model {
  const trained = model.card.seen?.filter(({ teacher }) => !teacher);
  const seen = trained?.length ? trained : undefined;
  return { ...withPersonal(model), card: { ...model.card, terms: undefined, seen, adaptations: [] } };
}

export function differenceOf(model: Model, base: string): Difference {
  const byTeacher = model.card.seen?.filter(({ teacher }) => teacher);
  const seen = byTeacher?.length ? byTeacher : undefined;
  return {
    kind: 'difference',
    base,
    card: { ...model.card, seen },
    personals: personalOf(model),
  };
}

/** Works on what MessagePack decoded, and gives what it would have for the whole model. */
export function joinDifference(decoded: unknown, decodeBase: (name: string) => unknown): unknown {
  const { data } = difference.safeParse(decoded);
  if (!data) return undefined;
  const base = decodeBase(data.base) as Model;
  const seen = [base.card.seen, data.card.seen].flatMap((part) => part ?? []);
  const card = { ...data.card, ...(seen.length > 0 && { seen }) };
  return { ...withPersonal(base, data.personals), card };
}
