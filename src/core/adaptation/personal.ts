import type { Quantised } from '../linalg/quantised.ts';
import type { Model } from '../sdm/model.ts';

/** What adaptation added to one SDM. Plain data. */
export interface Personal {
  /** For each stage, what is added to R. */
  stages: (Quantised | undefined)[];
}

export function personalOf({ stages }: Model): Personal {
  return { stages: stages.map(({ personal }) => personal) };
}

/** It replaces any that the model had. */
export function withPersonal(model: Model, personal: Personal | undefined): Model {
  return { ...model, stages: model.stages.map((stage, k) => ({ ...stage, personal: personal?.stages[k] })) };
}
