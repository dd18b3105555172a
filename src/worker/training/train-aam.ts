import { setImmediate } from 'node:timers/promises';
import type { StageReport, TrainOptions, TrainParams } from '../../contracts/models.ts';
import { InputError } from '../../core/errors.ts';
import { poseOfShape } from '../../core/head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { viewsOf, type AamModel } from '../../core/models/aam/model.ts';
import { aamPresets, type AamPresetName } from '../../core/models/aam/presets.ts';
import { balanced, trainAamLevels } from '../../core/models/aam/train-aam.ts';
import { cropExample, type TrainingExample } from '../../core/models/aam/training-example.ts';
import { sideShapes } from '../../core/models/multiview/side-shapes.ts';
import { Random } from '../../core/random.ts';
import type { Frame, GreyImage, Media, Skipped } from '../../core/records/frame.ts';
import { TrainingRecord } from '../../core/seen/seen-data.ts';
import { isCustom } from '../../core/shapes/custom-scheme.ts';
import { face21 } from '../../core/shapes/face-schemes.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { pointMapping } from '../../core/shapes/schemes.ts';
import { selectPoints, type Shape } from '../../core/shapes/shape.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import type { JobContext } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { pictureKey } from '../models/picture-key.ts';
import { loadKernels } from '../resources.ts';
import { completeLabels, type LabelledImages, type TrainingLabels } from './training-labels.ts';

type Context = JobContext<StageReport, Frame>;

/** More would cost memory, and change a linear model little. */
const FACES_PER_CLASS = 2000;
/** A recorded yaw that is further than this from the label's own, in degrees, follows another convention. */
const YAW_TOLERANCE = 35;
/** In degrees of yaw. */
const AHEAD = 30;
const SHARED_OPTIONS = new Set(['preset', 'seed', 'scheme', 'mirror', 'terms', 'allSplits']);

type WholeLabels = Omit<TrainingLabels, 'meanShape'>;

interface LabelledFace {
  media: Media;
  subject?: string;
  label: Shape;
  yaw: number;
}

export function refuseSdmOptions({ options, boxes }: TrainParams): void {
  const given = Object.entries({ ...options, boxes })
    .filter(([name, value]) => value !== undefined && value !== false && !SHARED_OPTIONS.has(name))
    .map(([name]) => name);
  if (given.length > 0)
    throw new InputError(
      `An appearance model takes no ${given.join(' or ')}: leave it out, or choose another preset.`,
    );
}

/** The order of the points is checked on faces that look ahead, since the mean of profiles is not symmetric. */
function wholeLabels({ scheme, images }: WholeLabels, options: TrainOptions): WholeLabels {
  const ahead = images.filter(({ labels }) => Math.abs(poseOfShape(labels[0]!, scheme)?.yaw ?? 0) <= AHEAD);
  const isInOrder =
    ahead.length === 0 || completeLabels({ scheme, images: ahead }, options).scheme === scheme;
  if (!isInOrder || ahead.length === images.length) return completeLabels({ scheme, images }, options);
  const whole = sideShapes(
    images.flatMap(({ labels }) => labels),
    scheme,
  ).whole.values();
  return {
    scheme,
    images: images.map((image) => ({ ...image, labels: image.labels.map(() => whole.next().value!) })),
  };
}

/** In `face21` if the labels hold all its points and no scheme was asked for. */
function facesOf(
  { scheme: own, images }: WholeLabels,
  keepScheme: boolean,
): { scheme: Scheme; faces: LabelledFace[] } {
  const mapping = !keepScheme && own.face68 ? pointMapping(own, face21) : undefined;
  const points = mapping?.includes(-1) ? undefined : mapping;
  const faces = images.flatMap(({ media, subject, labels, yaw: recorded = NaN }) =>
    labels.map((label) => {
      const seen = poseOfShape(label, own)?.yaw;
      const yaw = Math.abs(recorded - (seen ?? NaN)) <= YAW_TOLERANCE ? recorded : (seen ?? 0);
      return { media, subject, label: points ? selectPoints(label, points) : label, yaw };
    }),
  );
  return { scheme: points ? face21 : own, faces };
}

export async function trainAam(
  labelled: LabelledImages,
  params: TrainParams,
  preset: AamPresetName,
  context: Context,
  skipped: Skipped[],
): Promise<AamModel> {
  const { seed, terms, mirror = true } = params.options;
  const labels = wholeLabels(labelled, params.options);
  const { scheme, faces } = facesOf(labels, params.options.scheme !== undefined);
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const chosen = new Set(balanced(faces, FACES_PER_CLASS));
  const examples: TrainingExample[] = [];
  const record = new TrainingRecord();
  // In the source's order, since a video is slow to read in any other.
  const inOrder = faces.filter((face) => chosen.has(face));
  for await (const decoded of decodedFrames<GreyImage, LabelledFace>(inOrder, context)) {
    context.progress({ step: 'Reading images', done: examples.length, total: chosen.size });
    if ('fault' in decoded) {
      skipped.push(skippedFrame(decoded));
      continue;
    }
    const { label, yaw } = decoded.frame;
    record.add(decoded.frame, pictureKey(decoded.image));
    examples.push(cropExample(pyramid.load(decoded.image), label, yaw));
  }
  if (examples.length === 0) throw nothingFound(params.source, 'readable labelled images', skipped);

  const workshop = { kernels, pyramid, random: new Random(seed) };
  const plan = { scheme, mirror, preset: aamPresets[preset] };
  const learning = trainAamLevels(workshop, loadDetector(kernels).violaJones, examples, plan);
  let state = learning.next();
  for (; !state.done; state = learning.next()) {
    context.progress({ step: 'Learning the views', done: Math.round(100 * state.value), total: 100 });
    await setImmediate();
    context.signal.throwIfAborted();
  }
  const { levelErrors: stageErrors, ...learnt } = state.value;
  await context.send(stageErrors.map((nme, level) => ({ stage: level + 1, nme })));
  return {
    ...learnt,
    card: {
      kind: 'aam',
      preset,
      seed,
      terms,
      scheme: scheme.id,
      ownScheme: isCustom(scheme) ? scheme : undefined,
      stages: stageErrors.length,
      repeats: 1,
      faces: examples.length,
      ...record.card,
      stageErrors,
      adaptations: [],
      appearanceViews: viewsOf(learnt).map(({ name }) => name),
    },
  };
}
