import type { Picture } from '../appearance/texture.ts';

/** Red, green and blue in bytes 0, 1 and 2 of each texel, so that one product blends red and blue. */
export interface Texels {
  width: number;
  height: number;
  texels: Int32Array;
}

const RED_BLUE = 0xff00ff;
const GREEN = 0xff00;
/** Coarser levels would mix the separate pieces of an atlas. */
const LEVELS = 5;

export function packed(red: number, green: number, blue: number): number {
  return red | (green << 8) | (blue << 16);
}

/** `share` of `b`, in 256ths. */
export function blend(a: number, b: number, share: number): number {
  const rest = 256 - share;
  const redBlue = (Math.imul(a & RED_BLUE, rest) + Math.imul(b & RED_BLUE, share) + 0x800080) >>> 8;
  const green = (Math.imul(a & GREEN, rest) + Math.imul(b & GREEN, share) + 0x8000) >>> 8;
  return (redBlue & RED_BLUE) | (green & GREEN);
}

/** Bilinear. `u` and `v` run from 0 to 1, from the top left corner. */
export function sample({ width, height, texels }: Texels, u: number, v: number): number {
  const x = Math.max(0, Math.min(256 * (width - 1), (256 * u * width - 128) | 0));
  const y = Math.max(0, Math.min(256 * (height - 1), (256 * v * height - 128) | 0));
  const across = x & 255;
  const down = y & 255;
  const above = (y >> 8) * width + (x >> 8);
  const below = down ? above + width : above;
  const step = across ? 1 : 0;
  return blend(
    blend(texels[above]!, texels[above + step]!, across),
    blend(texels[below]!, texels[below + step]!, across),
    down,
  );
}

function halved(source: Texels): Texels {
  const [width, height] = [Math.ceil(source.width / 2), Math.ceil(source.height / 2)];
  const texels = new Int32Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      texels[y * width + x] = sample(source, (x + 0.5) / width, (y + 0.5) / height);
  return { width, height, texels };
}

/** The picture, then at half its size, and so on. */
export function mipmapOf({ width, height, channels, pixels }: Picture): Texels[] {
  const texels = new Int32Array(width * height);
  const step = channels === 1 ? 0 : 1;
  for (let i = 0, at = 0; i < texels.length; i++, at += channels)
    texels[i] = packed(pixels[at]!, pixels[at + step]!, pixels[at + 2 * step]!);
  const levels: Texels[] = [{ width, height, texels }];
  while (levels.length < LEVELS) levels.push(halved(levels.at(-1)!));
  return levels;
}
