import { unwarped } from '../../core/features/face-features.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { labelQuality } from '../../core/audit/label-quality.ts';
import { loadViews, type ViewModel } from '../../core/models/multiview/view-model.ts';
import { withSideViews } from '../../core/models/multiview/with-side-views.ts';
import { cachedPicture } from '../picture-cache.ts';
import type { Handler } from '../job-context.ts';
import { openAnyModel } from '../models/model-store.ts';
import { openSideViews } from '../models/side-views.ts';
import { loadKernels } from '../resources.ts';

interface Loaded {
  name: string;
  /** None for an appearance model, which gives no confidence. */
  stances: ViewModel[];
  pyramid: Pyramid;
}

let loaded: Loaded | undefined;

function load(name: string): Loaded {
  const kernels = loadKernels();
  const model = openAnyModel(name);
  const views = 'kind' in model ? model : withSideViews(model, openSideViews());
  return {
    name,
    stances: views.kind === 'views' ? loadViews(kernels, views) : [],
    pyramid: new Pyramid(kernels),
  };
}

export const judge: Handler<'judge'> = async ({ media, stamp, model, landmarks }, context) => {
  const image = await cachedPicture(media, stamp, context);
  const { stances, pyramid } = (loaded = loaded?.name === model ? loaded : load(model));
  const verdict =
    stances.length > 0 &&
    labelQuality(stances, unwarped(pyramid.load(image)), inDisplayPixels(image, landmarks));
  if (!verdict) return null;
  const pointConfidence = Array.from(verdict.pointConfidence, (value) =>
    Number.isNaN(value) ? null : value,
  );
  return { ...verdict, pointConfidence };
};
