import type { AnyModel } from '../models/any-model.ts';
import type { Model, Personal } from '../sdm/model.ts';

export type { Personal };

export function personalOf({ stages, memory }: Model): Personal {
  return { stages: stages.map(({ personal }) => personal), memory };
}

export function isPersonal({ stages, memory }: Model): boolean {
  return memory !== undefined || stages.some(({ personal }) => personal);
}

/** It replaces any that the model had. */
export function withPersonal(model: Model, personal: Personal | undefined): Model {
  const stages = model.stages.map((stage, k) => ({ ...stage, personal: personal?.stages[k] }));
  return { ...model, stages, memory: personal?.memory };
}

/** A model with each of its SDMs changed. */
export function mapSdms<M extends AnyModel>(model: M, change: (sdm: Model, index: number) => Model): M {
  const any: AnyModel = model;
  if (!('kind' in any)) return change(any, 0) as M;
  if (any.kind === 'aam') return model;
  return { ...model, views: any.views.map((view, index) => ({ ...view, model: change(view.model, index) })) };
}

export function sdmsOf(model: AnyModel): Model[] {
  if (!('kind' in model)) return [model];
  return model.kind === 'aam' ? [] : model.views.map((view) => view.model);
}
