// Gathers the default model's training faces, and brings their labels to 300-W's conventions.
import { join } from 'node:path';
import { unwarped } from '../../src/core/features/face-features.ts';
import { fitHead } from '../../src/core/head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import { pointErrors } from '../../src/core/metrics/face-error.ts';
import { createFitter, createPseudoLabeller } from '../../src/core/models/registry.ts';
import { mean } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import type { Frame, GreyImage } from '../../src/core/records/frame.ts';
import { invert, scaleOf, transformShape } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { fitSimilarity } from '../../src/core/shapes/procrustes.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import { renderHead } from '../../src/core/synthesis/meshes/head.ts';
import { greyOf } from '../../src/formats/media/raster.ts';
import { readGrey } from '../../src/formats/media/read-media.ts';
import { loadDetector } from '../../src/worker/models/detector.ts';
import { openModel } from '../../src/worker/models/model-store.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { openHead } from '../../src/worker/synthesis/open-head.ts';
import { framesIn, labelledFramesIn } from '../data-sets.ts';
import { lifted, MEAN_SOLID, placeSolid, POINTS } from '../profiles/shapes-3d.ts';
import { ViewSynthesiser } from '../profiles/view-synthesiser.ts';
import { eyeAspectRatio, LIDS } from './eyes.ts';
import { withOutline } from './outline.ts';

export type Source = 'wild' | 'aflwFrontal' | 'aflwTurned' | 'closedEyes' | 'pointing' | 'synthesised';

export interface Example {
  source: Source;
  /** The picture's name, which those synthesised from it share. */
  name: string;
  image: GreyImage;
  label: Shape;
  /** How far each point's label is trusted, from 0 to 1. */
  weights: number[];
  /** Only a rendered face knows them. */
  hidden?: number[];
}

const JAW_POINTS = 17;
/** In degrees. Up to here the teacher's jaw is better than one derived from the bone. */
const FRONTAL_YAW = 35;
/** In face units. A teacher's fit that is farther from the label has failed. */
const MAX_TEACHER_ERROR = 0.07;
const SHUT_ASPECT_RATIO = 0.06;
/** AFLW's faces from this yaw on are also turned farther, by so many degrees, up to `widest`. */
const TURNING = { from: 20, copies: 2, least: 5, most: 40, widest: 98, pitch: 16, size: 208 };

function weights(jaw: number, inner: number): number[] {
  return POINTS.map((point) => (point < JAW_POINTS ? jaw : inner));
}

function yawOf(label: Shape): number {
  return fitHead(label, face68)!.pose.yaw;
}

/** The teacher leaves some shut eyes open, and then mostly misplaces the upper lid. */
function withEyesShut(label: Shape): Shape {
  const shut = label.slice();
  const kept = Math.min(1, SHUT_ASPECT_RATIO / eyeAspectRatio(label));
  for (const [upper, lower] of LIDS) {
    for (const axis of [0, 1]) {
      const gap = label[2 * upper + axis]! - label[2 * lower + axis]!;
      shut[2 * lower + axis]! += 0.25 * (1 - kept) * gap;
      shut[2 * upper + axis] = shut[2 * lower + axis]! + kept * gap;
    }
  }
  return shut;
}

type Photo = Pick<Example, 'name' | 'image' | 'label' | 'hidden'>;

async function* photosOf(frames: Frame[]): AsyncGenerator<Photo> {
  for (const { name, media, faces } of frames) {
    const { points = new Float64Array(), hidden } = faces[0]?.landmarks ?? {};
    yield { name, image: await readGrey(media), label: points, hidden };
  }
}

/** `faces` holds the datasets, and `profiles` what label-profiles.ts wrote. The teacher is `face68`. */
export async function readExamples(faces: string, profiles: string, meanShape: Shape): Promise<Example[]> {
  const kernels = loadKernels();
  const [pyramid, detector, teacher] = [new Pyramid(kernels), loadDetector(kernels), openModel('face68')];
  const labeller = createPseudoLabeller(kernels, detector, teacher);
  const finder = createFitter(kernels, detector, teacher);
  const taught = (image: GreyImage, near: Shape): Shape | undefined => {
    const found = labeller.labelNear(unwarped(pyramid.load(image)), near);
    return 'label' in found ? found.label : undefined;
  };
  const frontalFit = ({ image, label }: Photo): Shape | undefined => {
    const fit = Math.abs(yawOf(label)) < FRONTAL_YAW ? taught(image, label) : undefined;
    const error = fit && pointErrors(label, fit, POINTS.slice(JAW_POINTS)).mean;
    return error! < MAX_TEACHER_ERROR * scaleOf(fitSimilarity(meanShape, label)) ? fit : undefined;
  };
  const outlined = (source: Source, photo: Photo, trust: number): Example => ({
    ...photo,
    source,
    label: withOutline(photo.label),
    weights: weights(trust / 2, trust),
  });

  const examples: Example[] = [];
  for await (const photo of photosOf(await labelledFramesIn(join(faces, 'wild', 'train'))))
    examples.push({ ...photo, source: 'wild', weights: weights(1, 1) });

  const synthesiser = new ViewSynthesiser(
    await openHead({ path: join(faces, 'head', 'head.obj'), subject: '', name: 'head' }),
  );
  const random = new Random(1);
  const frontal: (Photo & { fit: Shape })[] = [];
  for await (const photo of photosOf(await labelledFramesIn(join(faces, 'aflw', 'train')))) {
    const fit = frontalFit(photo);
    if (fit) frontal.push({ ...photo, fit });
    else examples.push(outlined('aflwTurned', photo, 0.7));
    for (const turned of turnedCopies(photo, synthesiser, random))
      examples.push(outlined('synthesised', turned, 0.7));
  }
  examples.push(...blendedWithTeacher(frontal, meanShape));

  for await (const photo of photosOf(await framesIn(join(faces, 'closed-eyes', 'train')))) {
    const [found] = finder.find(unwarped(pyramid.load(photo.image)), 'largest');
    const label =
      found && (taught(photo.image, found.shape) ?? (found.confidence > 0.5 ? found.shape : undefined));
    // These pictures are cut off before the jaw, and only their eyes tell the model something new.
    const trust = weights(0, 0.3).fill(1, 36, 48);
    if (label) examples.push({ ...photo, source: 'closedEyes', label: withEyesShut(label), weights: trust });
  }

  for await (const photo of photosOf(await labelledFramesIn(join(profiles, 'pointing04'))))
    if (Math.abs(yawOf(photo.label)) >= FRONTAL_YAW) examples.push(outlined('pointing', photo, 0.5));
  // MUCT and IMM are left out, so that the model can be scored on them.
  const turned = (await labelledFramesIn(join(profiles, 'turned'))).filter(({ name }) =>
    /^(afw|helen|lfpw)/.test(name),
  );
  for await (const photo of photosOf(turned))
    examples.push(outlined('synthesised', { ...photo, name: photo.name.replace(/-\d\./, '.') }, 0.6));
  return examples;
}

function* turnedCopies(
  { name, image, label }: Photo,
  synthesiser: ViewSynthesiser,
  random: Random,
): Generator<Photo> {
  const fit = placeSolid(MEAN_SOLID, label);
  const { from, copies, least, most, widest, pitch, size } = TURNING;
  const { yaw } = fit.pose;
  if (Math.abs(yaw) < from) return;
  const head = synthesiser.headOf(image, lifted(label, MEAN_SOLID, fit), fit);
  for (let copy = 0; copy < copies; copy++) {
    const turn = Math.min(
      widest - random.below(most / 2),
      Math.abs(yaw) + least + (most - least) * random.unit(),
    );
    const pose = { yaw: Math.sign(yaw) * turn, pitch: fit.pose.pitch + random.within(pitch), roll: 0 };
    const { picture, landmarks } = renderHead(head, pose, size, random);
    yield { name, image: greyOf(picture), label: landmarks.points, hidden: landmarks.hidden };
  }
}

/** AFLW's inner points, less their mean offset from the teacher's, are averaged with those. The jaw is the teacher's. */
function blendedWithTeacher(photos: (Photo & { fit: Shape })[], meanShape: Shape): Example[] {
  const offsets = photos.map(({ label, fit }) => {
    const toFace = invert({ ...fitSimilarity(meanShape, fit), x: 0, y: 0 });
    return transformShape(
      toFace,
      label.map((value, i) => value - fit[i]!),
    );
  });
  const bias = meanShape.map((_, i) => mean(offsets.map((offset) => offset[i]!)));
  return photos.map(({ fit, label, ...photo }) => {
    const own = transformShape({ ...fitSimilarity(meanShape, fit), x: 0, y: 0 }, bias);
    const blend = fit.map((value, i) => (i < 2 * JAW_POINTS ? value : (value + label[i]! - own[i]!) / 2));
    return { ...photo, source: 'aflwFrontal', label: blend, weights: weights(0.7, 0.7) };
  });
}
