import { quarterTurned } from '../scripts/head-model/quarter-turns.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { compose, similarity, transformShape } from '../src/core/shapes/affine.ts';
import { boundingBox, boxCentre, type Shape } from '../src/core/shapes/shape.ts';
import { greyOf, opened } from './degraded-copies.ts';

/** A picture with `face68` points. */
export interface Portrait {
  image: GreyImage;
  label: Shape;
}

/** From the bridge of the nose, round the jaw. */
const MASK_OUTLINE = [28, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/** A flat mask of this grey level. It follows the label, where training's masks are ovals. */
export async function masked({ image, label }: Portrait, level: number): Promise<Portrait> {
  const points = MASK_OUTLINE.map((point) => `${label[2 * point]},${label[2 * point + 1]}`).join(' ');
  const polygon = `<polygon points="${points}" fill="rgb(${level},${level},${level})"/>`;
  const input = Buffer.from(`<svg width="${image.width}" height="${image.height}">${polygon}</svg>`);
  return { image: await greyOf(opened(image).composite([{ input }]).removeAlpha()), label };
}

/** A square from the middle of the face, this share of its width. */
export async function overflowing({ image, label }: Portrait, share: number): Promise<Portrait> {
  const box = boundingBox(label);
  const side = Math.min(Math.round(share * box.width), image.width, image.height);
  const start = (middle: number, length: number): number =>
    Math.max(0, Math.min(length - side, Math.round(middle - side / 2)));
  const [left, top] = [start(boxCentre(box).x, image.width), start(box.y + 0.45 * box.height, image.height)];
  return {
    image: await greyOf(opened(image).extract({ left, top, width: side, height: side })),
    label: transformShape(similarity(1, 0, { x: -left, y: -top }), label),
  };
}

export function turned({ image, label }: Portrait, turns: number): Portrait {
  const result = quarterTurned(image, turns);
  const move = compose(
    similarity(1, (turns * Math.PI) / 2, { x: (result.width - 1) / 2, y: (result.height - 1) / 2 }),
    similarity(1, 0, { x: (1 - image.width) / 2, y: (1 - image.height) / 2 }),
  );
  return { image: result, label: transformShape(move, label) };
}

/** Pastes the head into `scene`, with its face so many pixels wide and centred there. Returns its label. */
export async function paste(
  scene: GreyImage,
  { image, label }: Portrait,
  pixels: number,
  x: number,
  y: number,
): Promise<Shape> {
  const box = boundingBox(label);
  const scale = pixels / box.width;
  const small = await greyOf(opened(image).resize(Math.round(scale * image.width)));
  const [left, top] = [Math.round(x - scale * boxCentre(box).x), Math.round(y - scale * boxCentre(box).y)];
  const reach = 0.85 * pixels;
  small.pixels.forEach((level, at) => {
    const [column, row] = [left + (at % small.width), top + Math.floor(at / small.width)];
    if (Math.max(Math.abs(column - x), Math.abs(row - y)) < reach)
      scene.pixels[row * scene.width + column] = level;
  });
  return transformShape(similarity(scale, 0, { x: left, y: top }), label);
}

/** A row for each width of face, from the top, filled with the portraits in turn. */
export async function crowd(
  portraits: Portrait[],
  width: number,
  rows: number[],
): Promise<{ image: GreyImage; labels: Shape[] }> {
  const height = 2 * rows.reduce((sum, pixels) => sum + pixels, 0);
  const image = { width, height, pixels: new Uint8Array(width * height).fill(128) };
  const labels: Shape[] = [];
  let top = 0;
  for (const pixels of rows) {
    for (let x = pixels; x + pixels <= width; x += 2 * pixels)
      labels.push(await paste(image, portraits[labels.length % portraits.length]!, pixels, x, top + pixels));
    top += 2 * pixels;
  }
  return { image, labels };
}
