import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../image/pyramid.ts';
import { Random } from '../../random.ts';
import type { Media } from '../../records/frame.ts';
import { TrainingRecord } from '../../seen/seen-data.ts';
import { face21 } from '../../shapes/face-schemes.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { pointMapping } from '../../shapes/schemes.ts';
import { selectPoints, type Shape } from '../../shapes/shape.ts';
import {
  completeLabels,
  newCard,
  type LabelledImages,
  type TrainingHost,
  type TrainingLabels,
  type TrainingOptions,
} from '../interface/training.ts';
import { sideShapes } from '../multiview/side-shapes.ts';
import { viewsOf, type AamModel } from './model.ts';
import { aamPresets } from './presets.ts';
import { balanced, trainAamLevels } from './train-aam.ts';
import { cropExample, type TrainingExample } from './training-example.ts';

/** More would cost memory, and change a linear model little. */
const FACES_PER_CLASS = 2000;
/** A recorded yaw that is further than this from the label's own, in degrees, follows another convention. */
const YAW_TOLERANCE = 35;
/** In degrees. */
const FRONTAL_YAW = 30;

type WholeLabels = Omit<TrainingLabels, 'meanShape'>;

interface LabelledFace {
  media: Media;
  subject?: string;
  label: Shape;
  yaw: number;
}

/** The order of the points is checked on faces that look ahead, since the mean of profiles is not symmetric. */
function wholeLabels({ scheme, images }: WholeLabels, options: TrainingOptions): WholeLabels {
  const ahead = images.filter(
    ({ labels }) => Math.abs(poseOfShape(labels[0]!, scheme)?.yaw ?? 0) <= FRONTAL_YAW,
  );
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
  options: TrainingOptions,
  host: TrainingHost,
): Promise<AamModel> {
  const { scheme, faces } = facesOf(wholeLabels(labelled, options), options.scheme !== undefined);
  const kernels = host.createKernels();
  const pyramid = new Pyramid(kernels);
  const chosen = new Set(balanced(faces, FACES_PER_CLASS));
  const examples: TrainingExample[] = [];
  const record = new TrainingRecord();
  // The faces are read in the source's order, since a video is slow to read in any other.
  const inOrder = faces.filter((face) => chosen.has(face));
  for await (const { item, image } of host.pictures(inOrder, record))
    examples.push(cropExample(pyramid.load(image), item.label, item.yaw));

  const context = { kernels, pyramid, random: new Random(options.seed) };
  const plan = { scheme, mirror: options.mirror ?? true, preset: aamPresets[options.preset]! };
  const training = trainAamLevels(context, host.createDetector(kernels).violaJones, examples, plan);
  let state = training.next();
  for (; !state.done; state = training.next()) {
    host.progress('Learning the views', Math.round(100 * state.value), 100);
    await host.yieldToEventLoop();
  }
  const { levelErrors, ...trained } = state.value;
  await host.reportStages(levelErrors);
  const card = newCard(options, scheme, record, examples.length, levelErrors);
  return { ...trained, card: { ...card, appearanceViews: viewsOf(trained).map(({ name }) => name) } };
}
