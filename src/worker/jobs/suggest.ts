import { ViolaJones } from '../../core/detection/viola-jones.ts';
import { Suggester } from '../../core/editing/suggester.ts';
import { plainView } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { Cascade } from '../../core/sdm/cascade.ts';
import { readGrey } from '../../formats/media/read-media.ts';
import type { Handler } from '../job-context.ts';
import { openModel } from '../models/model-store.ts';
import { readingMedia } from '../reading.ts';
import { loadHaarCascades, loadKernels } from '../resources.ts';

interface Loaded {
  model: string;
  suggester: Suggester;
  pyramid: Pyramid;
  /** What the pyramid holds. */
  image?: GreyImage;
}

// A person refits one face many times, so the last model and the last picture stay loaded.
let loaded: Loaded | undefined;
let decoded: { key: string; image: GreyImage } | undefined;

function load(model: string): Loaded {
  const kernels = loadKernels();
  const cascade = new Cascade(kernels, openModel(model));
  const suggester = new Suggester(new ViolaJones(kernels, loadHaarCascades()), cascade);
  return { model, suggester, pyramid: new Pyramid(kernels) };
}

export const suggest: Handler<'suggest'> = async ({ media, stamp, model, scheme, start }, context) => {
  const own = (loaded = loaded?.model === model ? loaded : load(model));
  const key = `${media.path} ${stamp}`;
  if (decoded?.key !== key) {
    decoded = { key, image: await readingMedia(context, media.path, () => readGrey(media)) };
  }
  const { image } = decoded;
  const examples = own.suggester.covers(scheme) ? [] : await Array.fromAsync(context.input());
  // Nothing is awaited from here on, so another request cannot change the pyramid under this one.
  if (own.image !== image) own.pyramid.load(image);
  own.image = image;
  return own.suggester.suggest(plainView(own.pyramid), start, scheme, examples);
};
