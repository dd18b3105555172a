import { sdmsOf, withPersonal } from './sdm/adapt/personal.ts';
import { Personaliser, type PersonalSample } from './sdm/adapt/personaliser.ts';
import { hasUnmovedMean } from './sdm/adapt/unmoved-mean.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { SdmModel } from './sdm/fit/model.ts';
import { schemeById } from '../shapes/schemes.ts';
import type { Shape } from '../shapes/shape.ts';
import { isUntrained, untrainedMessage } from './interface/yaw-range.ts';
import type { MultiviewModel } from './multiview/model.ts';
import {
  MultiviewPersonaliser,
  withViewsPersonal,
  type ViewsStudy,
} from './multiview/multiview-personaliser.ts';

export type AnyStudy = PersonalSample | ViewsStudy;

/** Personalises a single SDM, or one for each view. */
export interface Learner {
  /** `label` is in the model's scheme. A face that cannot teach the model gives the reason. */
  study(view: WarpedImage, label: Shape): { study: AnyStudy } | { refusal: string };
  /** The model after these studies of its own. */
  taught(studies: readonly AnyStudy[]): SdmModel | MultiviewModel;
}

export function learnerFor(kernels: Kernels, model: SdmModel | MultiviewModel): Learner {
  const { card } = model;
  const learner = <S extends AnyStudy, P>(
    personaliser: {
      prepare(view: WarpedImage, label: Shape): S | undefined;
      learn(studies: readonly S[]): P;
    },
    apply: (personal: P) => SdmModel | MultiviewModel,
  ): Learner => ({
    study(view, label) {
      if (hasUnmovedMean(label, sdmsOf(model)[0]!.meanShape))
        return { refusal: 'Many of its points are still the mean shape’s. Refit the face, or place them.' };
      // Learning a view that it has never seen would spoil a model for those that it knows.
      const yaw = poseOfShape(label, schemeById(card.scheme))?.yaw ?? 0;
      if (isUntrained(card, yaw)) return { refusal: untrainedMessage(card, yaw) };
      const study = personaliser.prepare(view, label);
      return study ? { study } : { refusal: 'Too few of its points are placed.' };
    },
    taught: (studies) => apply(personaliser.learn(studies as readonly S[])),
  });
  return 'kind' in model
    ? learner(new MultiviewPersonaliser(kernels, model), (personal) => withViewsPersonal(model, personal))
    : learner(new Personaliser(kernels, model), (personal) => withPersonal(model, personal));
}
