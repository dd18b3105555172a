import { capability } from '../../core/models/registry.ts';
import type { Handler } from '../job-context.ts';
import { openModel } from '../models/model-store.ts';

export const showAppearance: Handler<'showAppearance'> = async ({ model: name }) => {
  const model = openModel(name);
  return capability(model.card, 'appearance').show(model);
};
