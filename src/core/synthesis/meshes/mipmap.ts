import type { Picture } from '../../image/texture.ts';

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

/** Blends two packed colours. `share` is the weight of `b`, in 256ths. */
export function blend(a: number, b: number, share: number): number {
  const rest = 256 - share;
  const redBlue = (Math.imul(a & RED_BLUE, rest) + Math.imul(b & RED_BLUE, share) + 0x800080) >>> 8;
  const green = (Math.imul(a & GREEN, rest) + Math.imul(b & GREEN, share) + 0x8000) >>> 8;
  return (redBlue & RED_BLUE) | (green & GREEN);
}

/** Gives a position in 256ths of a texel from the centre of the first. */
function placeOf(share: number, count: number): number {
  return Math.max(0, Math.min((count - 1) << 8, ((256 * share * count) | 0) - 128));
}

/** Samples bilinearly. `u` and `v` run from 0 to 1, from the top left corner. */
export function sample(level: Texels, u: number, v: number): number {
  return texelAt(level, placeOf(u, level.width), placeOf(v, level.height));
}

/** This is too long to be inlined, so it takes integers: fractional arguments would be allocated on the heap. */
function texelAt({ width, texels }: Texels, x: number, y: number): number {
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

/** Fills a square with the texels, bilinearly: across, then down. */
export function stretch({ width, height, texels }: Texels, into: Int32Array, size: number): void {
  const columns = Int32Array.from({ length: size }, (_, x) => placeOf((x + 0.5) / size, width));
  const wide = new Int32Array(size * (height + 1));
  for (let row = 0, at = 0; row < height; row++) {
    for (let x = 0; x < size; x++, at++) {
      const from = row * width + (columns[x]! >> 8);
      const share = columns[x]! & 255;
      wide[at] = blend(texels[from]!, texels[share ? from + 1 : from]!, share);
    }
  }
  for (let y = 0, at = 0; y < size; y++) {
    const place = placeOf((y + 0.5) / size, height);
    for (let x = 0, from = (place >> 8) * size; x < size; x++, from++, at++)
      into[at] = blend(wide[from]!, wide[from + size]!, place & 255);
  }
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
