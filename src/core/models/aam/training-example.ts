import { unwarped, type WarpedImage } from '../../features/face-features.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Random } from '../../random.ts';
import type { GreyImage } from '../../records/frame.ts';
import { IDENTITY, MIRROR, similarity, transformShape, type Affine } from '../../shapes/affine.ts';
import { boundingBox, boxCentre, longerSide, type Shape } from '../../shapes/shape.ts';

/** Half the side of a face's crop, in view units. It leaves room for displaced patches and for the detectors. */
const CROP_RADIUS = 1.3;
const CROP_PIXELS_PER_UNIT = 56;

/** A training face. If `mirrored`, its label and yaw are the mirror image's. */
export interface TrainingExample {
  image: GreyImage;
  mirrored: boolean;
  label: Shape<'image'>;
  yaw: number;
}

export function cropExample(pyramid: Pyramid, label: Shape, yaw: number): TrainingExample {
  const box = boundingBox(label);
  const unit = longerSide(box);
  const [{ x, y }, radius] = [boxCentre(box), CROP_RADIUS * unit];
  const region = { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
  const { image, fromImage } = pyramid.crop(region, unit / CROP_PIXELS_PER_UNIT);
  return { image, mirrored: false, label: transformShape(fromImage, label), yaw };
}

export function imageOfExample(pyramid: Pyramid, { image, mirrored }: TrainingExample): WarpedImage {
  return { ...unwarped(pyramid.load(image)), toImage: mirrored ? MIRROR : IDENTITY };
}

/** At most `count` items, evenly spaced. */
export function subsample<T>(items: readonly T[], count: number): T[] {
  const step = Math.max(1, items.length / count);
  return Array.from({ length: Math.min(count, items.length) }, (_, i) => items[Math.floor(i * step)]!);
}

/** `shift` is the standard deviation of the translation in view units, and of the log scale and the rotation. */
export function randomSimilarity(random: Random, shift: number): Affine {
  const draw = (): number => shift * random.normal();
  return similarity(Math.exp(draw()), 1.2 * draw(), { x: draw(), y: draw() });
}
