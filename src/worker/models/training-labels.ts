import type { FrameSource } from '../../contracts/job.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, GreyImage, Media, Skipped } from '../../core/records/frame.ts';
import { similarity, transformBox, transformShape } from '../../core/shapes/affine.ts';
import { fillMissing } from '../../core/shapes/fill-missing.ts';
import { fitsScheme, meanShapeOf, symmetricMean } from '../../core/shapes/mean-shape.ts';
import { isOwn } from '../../core/shapes/own-scheme.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import type { Box, Shape } from '../../core/shapes/shape.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import { framesOf } from '../frames.ts';
import type { JobContext } from '../job-context.ts';
import { labelReader, landmarksOf, nothingFound } from './labelled-frames.ts';
import { noBoxMatches } from './tracked-frames.ts';

const MAX_FACES = 1_000_000;

export interface TrainingImage {
  media: Media;
  subject?: string;
  /** In the training scheme, with missing points filled. */
  labels: Shape[];
  boxes: Box[];
  /** The labels and boxes are those of the picture mirrored about x = 0. */
  mirrored?: boolean;
}

/** The picture that the labels describe, with them in its coordinates. */
export function facingLeft(
  image: GreyImage,
  { labels, boxes, mirrored }: TrainingImage,
): { image: GreyImage; labels: Shape[]; boxes: Box[] } {
  if (!mirrored) return { image, labels, boxes };
  const { width, height } = image;
  const pixels = new Uint8Array(image.pixels);
  for (let row = 0; row < height; row++) pixels.subarray(row * width, (row + 1) * width).reverse();
  const shift = similarity(1, 0, { x: width - 1, y: 0 });
  return {
    image: { width, height, pixels },
    labels: labels.map((label) => transformShape(shift, label)),
    boxes: boxes.map((box) => transformBox(shift, box)),
  };
}

export interface TrainingLabels {
  scheme: Scheme;
  meanShape: Shape;
  images: TrainingImage[];
}

interface Request {
  source: FrameSource;
  boxes?: string;
  options: { scheme?: string; mirror?: boolean };
}

function commonestScheme(frames: readonly Frame[]): string {
  const groups = Map.groupBy(frames.flatMap(landmarksOf), ({ scheme }) => scheme);
  return [...groups].reduce((best, group) => (group[1].length > best[1].length ? group : best))[0];
}

/** Reads every label, but no picture. */
export async function readTrainingLabels(
  { source, boxes, options }: Request,
  context: Omit<JobContext<never, Frame>, 'send'>,
  skipped: Skipped[],
): Promise<TrainingLabels> {
  const named = options.scheme === undefined ? undefined : schemeById(options.scheme);
  const boxesOf = boxes === undefined ? () => [] : readBoxes(boxes);
  const frames: Frame[] = [];
  for await (const frame of framesOf(source, context, skipped)) {
    if (landmarksOf(frame).length > 0) frames.push({ ...frame, metadata: undefined });
    if (frames.length > MAX_FACES)
      throw new InputError(`Training takes at most ${MAX_FACES} labelled images.`);
    context.progress({ step: 'Reading labels', done: frames.length });
  }
  if (frames.length === 0) throw nothingFound(source, 'labelled images', skipped);

  let scheme = named ?? schemeById(commonestScheme(frames));
  const labelsOf = labelReader(scheme, skipped);
  const images = frames
    .map((frame) => ({
      media: frame.media,
      subject: frame.subject,
      labels: labelsOf(frame),
      boxes: boxesOf(frame),
    }))
    .filter(({ labels }) => labels.length > 0);
  if (images.length === 0) throw nothingFound(source, 'usable labels', skipped);
  if (boxes !== undefined && images.every((image) => image.boxes.length === 0)) throw noBoxMatches(boxes);

  const labels = images.flatMap((image) => image.labels);
  let meanShape = meanShapeOf(labels, scheme);
  const mirroring = options.mirror !== false;
  if (isOwn(scheme)) {
    if (mirroring && !fitsScheme(meanShape, scheme)) {
      throw new InputError(
        `The mirror pairs of "${scheme.title}" do not mirror each other in these labels. Correct them, or train without mirroring.`,
      );
    }
  } else if (!fitsScheme(meanShape, scheme)) {
    // A lab's own points, which only happen to be as many as a known scheme's.
    const own = schemeById(`points${scheme.pointCount}`);
    if (named)
      throw new InputError(
        `The labels' points are not in the order of ${scheme.id}. Use the scheme ${own.id}.`,
      );
    scheme = own;
    meanShape = meanShapeOf(labels, scheme);
  }
  const filled = fillMissing(labels, meanShape).values();
  for (const image of images) image.labels = image.labels.map(() => filled.next().value!);
  const mirrored = scheme.mirror && mirroring;
  return { scheme, meanShape: mirrored ? symmetricMean(meanShape, scheme) : meanShape, images };
}
