import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import { bundledSubjects } from '../../core/seen/bundled-subjects.ts';
import { VIEW_RANGES, type MultiviewModel } from '../../core/models/multiview/model.ts';
import { withSideViews } from '../../core/models/multiview/with-side-views.ts';
import { readModel } from '../../formats/model/model-file.ts';
import { resourcePath } from '../resources.ts';

let sides: MultiviewModel | undefined;

/** The bundled three-quarter and profile views, which have no frontal one of their own. */
export function openSideViews(): MultiviewModel {
  return (sides ??= readModel(resourcePath('models', 'sides68.model')) as MultiviewModel);
}

/** `views68` is put together from `face68`, so that the two agree on frontal faces and it is shipped once. */
export function bundledViews(face68: SdmModel): MultiviewModel {
  const model = withSideViews(face68, openSideViews(), VIEW_RANGES.frontal.to);
  return { ...model, card: { ...model.card, subjects: bundledSubjects('views68') } };
}
