import type { AamModel } from '../aam/model.ts';
import type { SdmModel } from '../sdm/fit/model.ts';
import type { MultiviewModel } from '../multiview/model.ts';

/** Whatever a model file can hold. All but the single SDM name their `kind`. */
export type Model = SdmModel | AamModel | MultiviewModel;
