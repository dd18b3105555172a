import type { Model } from '../../core/models/interface/model.ts';
import { refined } from '../../core/models/registry.ts';
import { openModel } from '../models/model-store.ts';

let loaded: { name: string; model: Model } | undefined;

/** The model that Annotate starts from. Its suggestions are always refined. It is loaded once, until another is asked for. */
export function baseModel(name: string): Model {
  if (loaded?.name !== name) loaded = { name, model: refined(openModel(name)) };
  return loaded.model;
}
