import type { Handler } from '../job-context.ts';
import { openAnyModel, writeModel } from '../models/model-store.ts';

export const wholeModel: Handler<'wholeModel'> = async ({ model: name, out, overwrite }) => {
  const { model } = await writeModel(out, async () => ({ model: openAnyModel(name) }), overwrite);
  return model.card;
};
