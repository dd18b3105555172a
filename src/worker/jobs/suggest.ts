import { Suggester } from '../../core/editing/suggester.ts';
import { InputError } from '../../core/errors.ts';
import { plainView } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { heldPicture } from '../held-picture.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { openSideViews } from '../models/side-views.ts';
import { taughtModel } from '../models/taught-model.ts';
import { loadKernels } from '../resources.ts';

interface Loaded {
  base: AnyModel;
  /** What lessons have made of it. */
  model: AnyModel;
  suggester: Suggester;
  pyramid: Pyramid;
  /** What the pyramid holds. */
  image?: GreyImage;
}

// A person refits one face many times, so the last model stays loaded.
let loaded: Loaded | undefined;

function load(model: AnyModel): Loaded {
  if ('kind' in model && model.kind === 'aam')
    throw new InputError('An appearance model cannot suggest faces to correct. Choose an SDM.');
  const kernels = loadKernels();
  const suggester = new Suggester(kernels, loadDetector(kernels), model, openSideViews());
  return { base: model, model, suggester, pyramid: new Pyramid(kernels) };
}

export const suggest: Handler<'suggest'> = async (params, context) => {
  const { media, stamp, scheme, start } = params;
  const { base, model } = await taughtModel(params, context);
  const own = (loaded = loaded?.base === base ? loaded : load(base));
  const image = await heldPicture(media, stamp, context);
  const examples = own.suggester.covers(scheme) ? [] : await Array.fromAsync(context.input());
  // Nothing is awaited from here on, so another request cannot change the model or pyramid under this one.
  if (own.model !== model) own.suggester.personalise(model);
  own.model = model;
  if (own.image !== image) own.pyramid.load(image);
  own.image = image;
  return own.suggester.suggest(plainView(own.pyramid), start, scheme, examples);
};
