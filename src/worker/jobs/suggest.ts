import { Suggester } from '../../core/editing/suggester.ts';
import { unwarped, type WarpedImage } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { withSideViews } from '../../core/models/registry.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { inDisplayPixels, inStoredPixels } from '../../core/shapes/pixel-aspect.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { openSideViews } from '../models/model-store.ts';
import { baseModel } from '../personalisation/base-model.ts';
import { TaughtFaces } from '../personalisation/taught-faces.ts';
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
  taught: TaughtFaces;
}

// A person refits one face many times, so the last model stays loaded.
let loaded: Loaded | undefined;

function load(base: Model): Loaded {
  const kernels = loadKernels();
  const suggester = new Suggester(kernels, loadDetector(kernels), withSideViews(base, openSideViews()));
  return { base, suggester, pyramid: new Pyramid(kernels), taught: new TaughtFaces() };
}

export const suggest: Handler<'suggest'> = async (params, context) => {
  const { media, stamp, scheme, start, personals, digest } = params;
  const base = baseModel(params.model);
  const own = (loaded = loaded?.base === base ? loaded : load(base));
  const image = await cachedPicture(media, stamp, context);
  const covered = own.suggester.covers(scheme);
  const examples = covered ? [] : await Array.fromAsync(context.input());
  // Another request may change the model and the pyramid at any await, so each use sets both.
  const ready = (picture: GreyImage): WarpedImage => {
    if (own.digest !== digest) own.suggester.personalise(personals);
    if (own.image !== picture) own.pyramid.load(picture);
    Object.assign(own, { digest, image: picture });
    return unwarped(own.pyramid);
  };
  // What a model can learn of the subject's own labels is left to personalisation, which a person can turn off.
  const teaching = personals
    ? []
    : (params.taught ?? []).filter(({ sameSubject }) => !(covered && sameSubject));
  const taught = await own.taught.of(
    teaching,
    (picture, label) => own.suggester.exampleOf(ready(picture), label),
    context,
  );
  const shownStart = start.kind === 'detect' ? start : inDisplayPixels(image, start);
  const shownExamples = examples.map((points) => inDisplayPixels(image, { points }).points);
  const found = own.suggester.suggest(ready(image), shownStart, scheme, shownExamples, taught);
  return found.map((landmarks) => inStoredPixels(image, landmarks));
};
