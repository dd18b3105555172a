import { capability } from '../../core/models/registry.ts';
import type { Handler } from '../job-context.ts';
import { openModel, writeModel } from '../models/model-store.ts';

export const describeModel: Handler<'describeModel'> = async ({ model }) => openModel(model).card;

export const showAppearance: Handler<'showAppearance'> = async ({ model: name }) => {
  const model = openModel(name);
  return capability(model.card, 'appearance').show(model);
};

export const wholeModel: Handler<'wholeModel'> = async ({ model: name, out, overwrite, seen }) => {
  const opened = openModel(name);
  const model = seen ? { ...opened, card: { ...opened.card, seen } } : opened;
  await writeModel(out, async () => ({ model }), overwrite);
  return model.card;
};
