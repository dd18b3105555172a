import type { Inspector } from '../../core/models/interface/inspection.ts';
import { capability } from '../../core/models/registry.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import { readGrey } from '../../formats/media/read-media.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { openModel } from '../models/model-store.ts';
import { readingMedia } from '../reading.ts';
import { loadKernels } from '../resources.ts';

const IDLE_MS = 60_000;

/** A person asks many questions of one model and picture, so the last ones stay loaded for a while. */
let held: { model: string; inspector: Inspector; picture?: string } | undefined;
const release = setTimeout(() => (held = undefined), IDLE_MS).unref();

export const inspect: Handler<'inspect'> = async ({ media, stamp, model, faces, ...request }, context) => {
  const picture = JSON.stringify([media, stamp, faces]);
  if (held?.model !== model || held.picture !== picture) {
    const image = await readingMedia(context, media.path, () => readGrey(media));
    context.signal.throwIfAborted();
    if (held?.model !== model) {
      const kernels = loadKernels();
      const opened = openModel(model);
      held = {
        model,
        inspector: capability(opened.card, 'inspect').createInspector(kernels, loadDetector(kernels), opened),
      };
    }
    held.picture = undefined;
    held.inspector.load(
      image,
      faces.map((face) => inDisplayPixels(image, face)),
    );
    held.picture = picture;
  }
  release.refresh();
  return held.inspector.answer(request);
};
