import type { AdaptParams } from '../../contracts/model-jobs.ts';
import { exampleOf, MAX_LESSONS, type Example } from '../../core/adaptation/labelled-update.ts';
import type { OpiumSettings } from '../../core/adaptation/opium.ts';
import { withPersonal } from '../../core/adaptation/personal.ts';
import { Personaliser } from '../../core/adaptation/personaliser.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { Random } from '../../core/random.ts';
import type { Frame, GreyImage, Skipped } from '../../core/records/frame.ts';
import { Cascade } from '../../core/sdm/cascade.ts';
import type { Model, StageData } from '../../core/sdm/model.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { boundingBox, boxSize } from '../../core/shapes/shape.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import { framesOf, withoutLabels } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { labelReader, nothingFound } from '../models/labelled-frames.ts';
import { openModel, pictureDigest, writeModel } from '../models/model-store.ts';
import { TrackingPool } from '../models/tracked-frames.ts';
import { loadKernels } from '../resources.ts';

/** More labels than this are sampled, so that each keeps a few starts. */
const MAX_LABELS = MAX_LESSONS / 4;

interface Adapting {
  params: AdaptParams;
  context: JobContext<never, Frame>;
  model: Model;
  skipped: Skipped[];
  /** Records that a frame taught the model, one of `total`. */
  used(frame: Frame, image: GreyImage, total: number): void;
}

export const adapt: Handler<'adapt'> = async (params, context) => {
  const base = openModel(params.model);
  const { method } = params.options;
  const ids: number[] = [];
  const images: string[] = [];
  const adapting: Adapting = {
    params,
    context,
    model: base,
    skipped: [],
    used({ id }, image, total) {
      if (id !== undefined) ids.push(id);
      context.progress({ step: 'Adapting', done: images.push(pictureDigest(image)), total });
    },
  };
  const { model } = await writeModel(params.out, async () => {
    const stages = await (method === 'auto'
      ? fromLabels(adapting)
      : byOpium(adapting, { ...params.options, method }));
    const terms = [...new Set([base.card.terms, params.terms].flatMap((text) => text?.split('\n') ?? []))];
    const card = {
      ...base.card,
      terms: terms.join('\n') || undefined,
      adaptations: [...base.card.adaptations, { method, images }],
    };
    return { model: { ...base, stages, card } };
  });
  return { card: model.card, used: ids, skipped: adapting.skipped };
};

/** `count` of the items, in their order. */
function draw<T>(items: T[], count: number, seed: number): T[] {
  const drawn = new Set(new Random(seed).shuffled(items).slice(0, count));
  return items.filter((item) => drawn.has(item));
}

async function byOpium(adapting: Adapting, settings: OpiumSettings): Promise<StageData[]> {
  const { params, context, model, skipped } = adapting;
  const online = { ...settings, resetPeriod: Infinity };
  await using pool = new TrackingPool(
    [{ model, settings: { wanted: 'largest', repeats: params.options.repeats, online } }],
    params.boxes,
  );
  const all = await Array.fromAsync(framesOf(withoutLabels(params.source), context, skipped));
  // All of the input is one subject, whatever its folders say.
  const frames = draw(all, params.images ?? Infinity, params.options.seed).map((frame) => ({
    ...frame,
    subject: undefined,
  }));
  let found = false;
  for await (const tracked of pool.track(decodedFrames(frames, context))) {
    if ('fault' in tracked) skipped.push(skippedFrame(tracked));
    else if (tracked.faces[0]!.length > 0) {
      found = true;
      adapting.used(tracked.frame, tracked.image, frames.length);
    } else skipped.push(skippedFrame({ frame: tracked.frame, fault: 'No face was found.' }));
  }
  if (!found) throw nothingFound(params.source, 'faces to adapt to', skipped);
  return await pool.firstThread.adaptedStages();
}

async function fromLabels(adapting: Adapting): Promise<StageData[]> {
  const { params, context, model, skipped } = adapting;
  const { seed } = params.options;
  const labelsOf = labelReader(schemeById(model.card.scheme), skipped);
  const labelled = [];
  for await (const frame of framesOf(params.source, context, skipped)) {
    const [label] = labelsOf(frame).toSorted((a, b) => boxSize(boundingBox(b)) - boxSize(boundingBox(a)));
    if (label) labelled.push({ ...frame, label });
  }
  const frames = draw(labelled, Math.min(params.images ?? Infinity, MAX_LABELS), seed);

  const kernels = loadKernels();
  const cascade = new Cascade(kernels, model);
  const pyramid = new Pyramid(kernels);
  const examples: Example[] = [];
  for await (const decoded of decodedFrames<GreyImage, (typeof frames)[number]>(frames, context)) {
    if ('fault' in decoded) skipped.push(skippedFrame(decoded));
    else {
      examples.push(exampleOf(cascade, pyramid.load(decoded.image), decoded.frame.label));
      adapting.used(decoded.frame, decoded.image, frames.length);
    }
  }
  if (examples.length === 0) {
    const error = nothingFound(params.source, 'labelled images', skipped);
    error.message += ' The method auto learns from labels; the OPIUM methods need none.';
    throw error;
  }
  return withPersonal(model, new Personaliser(kernels, model).learn(examples)).stages;
}
