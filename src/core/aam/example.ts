import { plainView, type View } from '../features/face-features.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { GreyImage } from '../records/frame.ts';
import { similarity, transformShape, type Affine } from '../shapes/affine.ts';
import type { Random } from '../random.ts';
import { boundingBox, boxCentre, type Shape } from '../shapes/shape.ts';
import { inMirror } from './view-fitter.ts';

/** Half the side of what is kept around a face, in view units: room for displaced patches and for the detectors. */
const CUT_REACH = 1.3;
const CUT_PIXELS_PER_UNIT = 56;

/** A training face. If `mirrored`, its label and yaw are the mirror image's. */
export interface Example {
  image: GreyImage;
  mirrored: boolean;
  label: Shape;
  yaw: number;
}

export function cutExample(pyramid: Pyramid, label: Shape, yaw: number): Example {
  const box = boundingBox(label);
  const unit = Math.max(box.width, box.height);
  const [{ x, y }, reach] = [boxCentre(box), CUT_REACH * unit];
  const region = { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach };
  const { image, fromImage } = pyramid.cut(region, unit / CUT_PIXELS_PER_UNIT);
  return { image, mirrored: false, label: transformShape(fromImage, label), yaw };
}

export function viewOfExample(pyramid: Pyramid, { image, mirrored }: Example): View {
  const view = plainView(pyramid.load(image));
  return mirrored ? inMirror(view) : view;
}

/** At most `count` items, evenly spaced. */
export function thinned<T>(items: readonly T[], count: number): T[] {
  const step = Math.max(1, items.length / count);
  return Array.from({ length: Math.min(count, items.length) }, (_, i) => items[Math.floor(i * step)]!);
}

/** `shift` is the standard deviation of the move in view units, and also of the log scale and the turn. */
export function randomMove(random: Random, shift: number): Affine {
  const draw = (): number => shift * random.normal();
  return similarity(Math.exp(draw()), 1.2 * draw(), { x: draw(), y: draw() });
}
