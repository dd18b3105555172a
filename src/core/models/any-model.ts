import type { AamModel } from '../aam/model.ts';
import type { Model } from '../sdm/model.ts';
import type { ViewsModel } from '../views/views-model.ts';

/** Whatever a model file can hold. All but the single SDM name their `kind`. */
export type AnyModel = Model | AamModel | ViewsModel;
