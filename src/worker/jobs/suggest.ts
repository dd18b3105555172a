import { Suggester } from '../../core/editing/suggester.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { withSideViews } from '../../core/models/registry.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { inDisplayPixels, inStoredPixels } from '../../core/shapes/pixel-aspect.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { openSideViews } from '../models/model-store.ts';
import { baseModel } from '../personalisation/base-model.ts';
import { loadKernels } from '../resources.ts';
import { cachedPicture } from './picture.ts';

interface Loaded {
  base: Model;
  suggester: Suggester;
  /** Names what the suggester has been personalised with. */
  digest?: string;
  pyramid: Pyramid;
  /** What the pyramid holds. */
  image?: GreyImage;
}

// A person refits one face many times, so the last model stays loaded.
let loaded: Loaded | undefined;

function load(base: Model): Loaded {
  const kernels = loadKernels();
  const suggester = new Suggester(kernels, loadDetector(kernels), withSideViews(base, openSideViews()));
  return { base, suggester, pyramid: new Pyramid(kernels) };
}

export const suggest: Handler<'suggest'> = async (params, context) => {
  const { media, stamp, scheme, start, personals, digest } = params;
  const base = baseModel(params.model);
  const own = (loaded = loaded?.base === base ? loaded : load(base));
  const image = await cachedPicture(media, stamp, context);
  const examples = own.suggester.covers(scheme) ? [] : await Array.fromAsync(context.input());
  // Nothing is awaited from here on, so another request cannot change the model or pyramid under this one.
  if (own.digest !== digest) own.suggester.personalise(personals);
  own.digest = digest;
  if (own.image !== image) own.pyramid.load(image);
  own.image = image;
  const shownStart = start.kind === 'detect' ? start : inDisplayPixels(image, start);
  const shownExamples = examples.map((points) => inDisplayPixels(image, { points }).points);
  const found = own.suggester.suggest(unwarped(own.pyramid), shownStart, scheme, shownExamples);
  return found.map((landmarks) => inStoredPixels(image, landmarks));
};
