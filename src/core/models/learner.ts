import { sdmsOf, withPersonal } from '../adaptation/personal.ts';
import { Personaliser, type Study } from '../adaptation/personaliser.ts';
import { hasUnmovedMean } from '../adaptation/unmoved-mean.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import type { Model } from '../sdm/model.ts';
import { schemeById } from '../shapes/schemes.ts';
import type { Shape } from '../shapes/shape.ts';
import { isUntrained, untrainedMessage } from '../views/reach.ts';
import type { ViewsModel } from '../views/views-model.ts';
import { ViewsPersonaliser, withViewsPersonal, type ViewsStudy } from '../views/views-personaliser.ts';

export type AnyStudy = Study | ViewsStudy;

/** Personalises a single SDM, or one for each view. */
export interface Learner {
  /** `label` is in the model's scheme. A face that cannot teach the model gives the reason. */
  study(view: View, label: Shape): { study: AnyStudy } | { refusal: string };
  /** The model after these studies of its own. */
  taught(studies: readonly AnyStudy[]): Model | ViewsModel;
}

export function learnerFor(kernels: Kernels, model: Model | ViewsModel): Learner {
  const { card } = model;
  const learner = <S extends AnyStudy, P>(
    personaliser: { study(view: View, label: Shape): S | undefined; learn(studies: readonly S[]): P },
    apply: (personal: P) => Model | ViewsModel,
  ): Learner => ({
    study(view, label) {
      if (hasUnmovedMean(label, sdmsOf(model)[0]!.meanShape))
        return { refusal: 'Many of its points are still the mean shape’s. Refit the face, or place them.' };
      // Learning a view that it has never seen would spoil a model for those that it knows.
      const yaw = poseOfShape(label, schemeById(card.scheme))?.yaw ?? 0;
      if (isUntrained(card, yaw)) return { refusal: untrainedMessage(card, yaw) };
      const study = personaliser.study(view, label);
      return study ? { study } : { refusal: 'Too few of its points are placed.' };
    },
    taught: (studies) => apply(personaliser.learn(studies as readonly S[])),
  });
  return 'kind' in model
    ? learner(new ViewsPersonaliser(kernels, model), (personal) => withViewsPersonal(model, personal))
    : learner(new Personaliser(kernels, model), (personal) => withPersonal(model, personal));
}
