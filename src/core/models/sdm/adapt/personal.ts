import type { Model } from '../../interface/model.ts';
import type { SdmModel, PersonalParameters } from '../fit/model.ts';

export type { PersonalParameters };

export function personalOf({ stages, refines, memory }: SdmModel): PersonalParameters {
  return { stages: stages.map(({ personal }) => personal), refines, memory };
}

export function isPersonal({ stages, memory }: SdmModel): boolean {
  return memory !== undefined || stages.some(({ personal }) => personal);
}

/** It replaces any that the model had. */
export function withPersonal(model: SdmModel, personal: PersonalParameters | undefined): SdmModel {
  const stages = model.stages.map((stage, k) => ({ ...stage, personal: personal?.stages[k] }));
  return { ...model, stages, refines: personal?.refines, memory: personal?.memory };
}

/** A model with each of its SDMs changed. */
export function mapSdms<M extends Model>(model: M, change: (sdm: SdmModel, index: number) => SdmModel): M {
  const any: Model = model;
  if (!('kind' in any)) return change(any, 0) as M;
  if (any.kind === 'aam') return model;
  return { ...model, views: any.views.map((view, index) => ({ ...view, model: change(view.model, index) })) };
}

/** With its refiner running. What has learnt a person stays as it is, since its lessons fit it only so. */
export function refined<M extends Model>(model: M): M {
  return mapSdms(model, (sdm) => (sdm.refiner && !isPersonal(sdm) ? { ...sdm, refines: true } : sdm));
}

export function sdmsOf(model: Model): SdmModel[] {
  if (!('kind' in model)) return [model];
  return model.kind === 'aam' ? [] : model.views.map((view) => view.model);
}
