import { labelQuality } from '../../core/audit/label-quality.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { ViewModel } from '../../core/models/interface/fitter.ts';
import { can, createViewFitter, withSideViews } from '../../core/models/registry.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { openModel, openSideViews } from '../models/model-store.ts';
import { loadKernels } from '../resources.ts';
import { cachedPicture } from './picture.ts';

let loaded: { name: string; views?: readonly ViewModel[]; pyramid: Pyramid } | undefined;

function load(name: string): NonNullable<typeof loaded> {
  const kernels = loadKernels();
  const model = withSideViews(openModel(name), openSideViews());
  const views = can(model.card, 'confidence')
    ? createViewFitter(kernels, loadDetector(kernels), model).views
    : undefined;
  return { name, views, pyramid: new Pyramid(kernels) };
}

export const fitQuality: Handler<'fitQuality'> = async ({ media, stamp, model, landmarks }, context) => {
  const image = await cachedPicture(media, stamp, context);
  const { views, pyramid } = (loaded = loaded?.name === model ? loaded : load(model));
  const quality =
    views && labelQuality(views, unwarped(pyramid.load(image)), inDisplayPixels(image, landmarks));
  if (!quality) return null;
  const pointConfidence = Array.from(quality.pointConfidence, (value) =>
    Number.isNaN(value) ? null : value,
  );
  return { ...quality, pointConfidence };
};
