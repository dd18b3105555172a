import { dirname } from 'node:path';
import { withPersonal } from '../../core/models/registry.ts';
import { withoutSeen } from '../../core/seen/seen-data.ts';
import { adaptedCard } from '../adaptation/adapted-card.ts';
import type { Handler } from '../job-context.ts';
import { storeBase, writeModel } from '../models/model-store.ts';
import { baseModel } from '../personalisation/base-model.ts';
import { CorrectionLearner } from '../personalisation/correction-learner.ts';

let learner: CorrectionLearner | undefined;

export const learnCorrections: Handler<'learnCorrections'> = async ({ model, corrections }, context) => {
  const base = baseModel(model);
  if (learner?.base !== base) learner = new CorrectionLearner(base);
  return learner.learn(corrections, context);
};

export const writePersonalModel: Handler<'writePersonalModel'> = async (params) => {
  const { personals, pictures, terms, out } = params;
  const base = baseModel(params.model);
  const card = adaptedCard(base.card, { method: 'auto', images: pictures }, { terms });
  const { baseFile } = await writeModel(out, async () => ({
    model: { ...withPersonal(base, personals), card },
    baseFile: await storeBase(dirname(out), base),
  }));
  return { card: withoutSeen(card), baseFile };
};
