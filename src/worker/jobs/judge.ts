import { plainView } from '../../core/features/face-features.ts';
import { inShownPixels } from '../../core/image/pixel-grid.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { judgeFace } from '../../core/review/judge-face.ts';
import { stancesOf, type Stance } from '../../core/views/stances.ts';
import { withSideViews } from '../../core/views/with-side-views.ts';
import { heldPicture } from '../held-picture.ts';
import type { Handler } from '../job-context.ts';
import { openAnyModel } from '../models/model-store.ts';
import { openSideViews } from '../models/side-views.ts';
import { loadKernels } from '../resources.ts';

interface Loaded {
  name: string;
  /** None for an appearance model, which gives no confidence. */
  stances: Stance[];
  pyramid: Pyramid;
}

let loaded: Loaded | undefined;

function load(name: string): Loaded {
  const kernels = loadKernels();
  const model = openAnyModel(name);
  const views = 'kind' in model ? model : withSideViews(model, openSideViews());
  return {
    name,
    stances: views.kind === 'views' ? stancesOf(kernels, views) : [],
    pyramid: new Pyramid(kernels),
  };
}

export const judge: Handler<'judge'> = async ({ media, stamp, model, landmarks }, context) => {
  const image = await heldPicture(media, stamp, context);
  const { stances, pyramid } = (loaded = loaded?.name === model ? loaded : load(model));
  const verdict =
    stances.length > 0 && judgeFace(stances, plainView(pyramid.load(image)), inShownPixels(image, landmarks));
  if (!verdict) return null;
  const pointConfidence = Array.from(verdict.pointConfidence, (value) =>
    Number.isNaN(value) ? null : value,
  );
  return { ...verdict, pointConfidence };
};
