import sharp, { type Sharp } from 'sharp';
import { Random } from '../src/core/random.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { compose, similarity, transformPoint, transformShape } from '../src/core/shapes/affine.ts';
import { boxCentre, type Box, type Shape } from '../src/core/shapes/shape.ts';

export interface BoxedFace {
  image: GreyImage;
  label: Shape;
  box: Box;
}

const degradations = ['covered', 'dark', 'blurred', 'tilted'] as const;

export function opened({ pixels, width, height }: GreyImage): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 } });
}

export async function greyOf(picture: Sharp): Promise<GreyImage> {
  const { data, info } = await picture.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: new Uint8Array(data) };
}

/** A square 40 % as wide as the box, anywhere in it, shows the picture's top left corner. */
function covered({ image, box }: BoxedFace, random: Random): GreyImage {
  const { width } = image;
  const side = Math.round(0.4 * box.width);
  const left = Math.max(0, Math.round(box.x + random.unit() * (box.width - side)));
  const top = Math.max(0, Math.round(box.y + random.unit() * (box.height - side)));
  const pixels = image.pixels.slice();
  for (let y = 0; y < Math.min(side, image.height - top); y++) {
    const row = image.pixels.subarray(y * width, y * width + Math.min(side, width - left));
    pixels.set(row, (top + y) * width + left);
  }
  return { ...image, pixels };
}

/** A fifth of the brightness, with noise of two grey levels. */
function dark({ image }: BoxedFace, random: Random): GreyImage {
  const pixels = image.pixels.map((level) => Math.max(0, Math.round(level / 5 + 2 * random.normal())));
  return { ...image, pixels };
}

/** By 20 to 35 degrees either way. The box stays upright. */
async function tilted({ image, label, box }: BoxedFace, random: Random): Promise<BoxedFace> {
  const degrees = (20 + 15 * random.unit()) * (random.below(2) ? 1 : -1);
  const turned = await greyOf(opened(image).rotate(degrees));
  const move = compose(
    similarity(1, (degrees * Math.PI) / 180, { x: (turned.width - 1) / 2, y: (turned.height - 1) / 2 }),
    similarity(1, 0, { x: (1 - image.width) / 2, y: (1 - image.height) / 2 }),
  );
  const { x, y } = transformPoint(move, boxCentre(box));
  const moved = { ...box, x: x - box.width / 2, y: y - box.height / 2 };
  return { image: turned, label: transformShape(move, label), box: moved };
}

/** They share no code with training's own augmentation, so that a model cannot have learnt their quirks. */
export async function degradedCopies(
  face: BoxedFace,
  seed: number,
): Promise<Record<(typeof degradations)[number], BoxedFace>> {
  const random = new Random(seed);
  return {
    covered: { ...face, image: covered(face, random) },
    dark: { ...face, image: dark(face, random) },
    blurred: { ...face, image: await greyOf(opened(face.image).blur(0.025 * face.box.width)) },
    tilted: await tilted(face, random),
  };
}
