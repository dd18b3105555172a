import type { PersonalParameters, SdmModel } from '../fit/model.ts';

export function personalOf({ stages, refines, memory }: SdmModel): PersonalParameters {
  return { stages: stages.map(({ personal }) => personal), refines, memory };
}

export function isPersonal({ stages, memory }: SdmModel): boolean {
  return memory !== undefined || stages.some(({ personal }) => personal);
}

/** Replaces the personal part. In one that comes straight from a file, a stage that was not adapted is null. */
export function withPersonal(model: SdmModel, personal: PersonalParameters | undefined): SdmModel {
  const stages = model.stages.map((stage, k) => ({ ...stage, personal: personal?.stages?.[k] ?? undefined }));
  return { ...model, stages, refines: personal?.refines, memory: personal?.memory };
}

/** Turns the refiner on. A personalised model stays as it is, because its corrections were learnt for that setting. */
export function withRefiner(model: SdmModel): SdmModel {
  return model.refiner && !isPersonal(model) ? { ...model, refines: true } : model;
}
