import { refined } from '../../core/models/sdm/adapt/personal.ts';
import { InputError } from '../../core/errors.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import type { MultiviewModel } from '../../core/models/multiview/model.ts';
import { openAnyModel } from '../models/model-store.ts';

export type BaseModel = SdmModel | MultiviewModel;

let loaded: { name: string; model: BaseModel } | undefined;

/** The model that Annotate starts from, with its refiner running. It is the same object until another is asked for. */
export function baseModel(name: string): BaseModel {
  if (loaded?.name === name) return loaded.model;
  const model = openAnyModel(name);
  if ('kind' in model && model.kind === 'aam')
    throw new InputError('An appearance model can neither suggest faces nor learn from them. Choose an SDM.');
  loaded = { name, model: refined(model) };
  return loaded.model;
}
