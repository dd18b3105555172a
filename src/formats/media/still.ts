import { readFile } from 'node:fs/promises';
import sharp, { type Metadata, type Sharp } from 'sharp';
import { InputError } from '../../core/errors.ts';
import { decodeBmp, isBmp } from './bmp.ts';
import { stretchedLevels } from './levels.ts';
import { decodeNetpbm, isNetpbm } from './netpbm.ts';
import { checkSize, type Raster, type Size } from './raster.ts';

// Each image is read once, so libvips' cache would only hold memory and keep files open.
sharp.cache(false);
// Callers decode several images at once, which costs less than splitting each among threads.
sharp.concurrency(1);

const FORMATS = ['jpeg', 'png', 'tiff', 'webp', 'gif', 'heif'];
/** The tolerance is in levels out of 255. */
const COMPRESSION_NOISE = 1;

/** The upright size, and the EXIF orientation (1 to 8) that the stored pixels have. */
export interface ImageHeader extends Size {
  orientation: number;
}

export interface Still extends ImageHeader {
  format: string;
  pages: number;
  /** Whether the stored pixels are upright, opaque, and 8-bit grey or RGB. */
  plain: boolean;
  /** Gives upright pixels in 8-bit grey or RGB. */
  pipeline(): Promise<Sharp>;
}

/** Reads the header of an image in one of libvips' formats. */
export async function openStill(input: Buffer | string): Promise<Still> {
  const header = await sharp(input, { limitInputPixels: false }).metadata();
  if (!FORMATS.includes(header.format)) throw new InputError(`${header.format} images are not supported`);
  checkSize(header);
  const deep = header.depth !== 'uchar';
  return {
    ...header.autoOrient,
    orientation: header.orientation ?? 1,
    format: header.format,
    pages: header.pages ?? 1,
    plain: (header.orientation ?? 1) === 1 && !header.hasAlpha && header.space !== 'cmyk' && !deep,
    async pipeline() {
      if (header.compression === 'hevc') return decodeHeic(input);
      // Many cameras' JPEGs draw harmless warnings; `error` still refuses cut-off ones. Colour profiles
      // are ignored so that a copy without one has the same pixels, but inks mean nothing without theirs.
      const image = sharp(input, { autoOrient: true, failOn: 'error', ignoreIcc: header.space !== 'cmyk' });
      if (header.hasAlpha) image.removeAlpha();
      if (header.space === 'cmyk' && !header.hasProfile) {
        const rgb = await undoInkFormula(image.clone());
        if (rgb) return pipelineOf(rgb);
      }
      const stretched = deep && header.space !== 'cmyk' && (await stretchedRaster(image.clone(), header));
      if (stretched) return pipelineOf(stretched);
      return header.channels <= 2 ? image.toColourspace('b-w') : image;
    },
  };
}

/** sharp reads a HEIC's header, but its builds leave out the HEVC decoder. */
async function decodeHeic(input: Buffer | string): Promise<Sharp> {
  const { default: decode } = await import('heic-decode');
  const { width, height, data } = await decode({
    buffer: Buffer.isBuffer(input) ? input : await readFile(input),
  });
  return sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha();
}

/** Reads the samples as they are stored: any change of colour space would cut them to 8 bits first. */
async function stretchedRaster(image: Sharp, { space, depth }: Metadata): Promise<Raster | undefined> {
  const { data, info } = await image
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth: 'float' })
    .toBuffer({ resolveWithObject: true });
  const samples = new Float32Array(data.buffer, data.byteOffset, data.length / 4);
  const pixels = stretchedLevels(samples, depth === 'ushort' ? 65_535 : Infinity);
  return pixels && { width: info.width, height: info.height, channels: info.channels as 1 | 3, pixels };
}

/**
 * Imaging libraries make CMYK by a plain formula that never prints all four inks on one spot, as a press separation
 * does in its shadows. This undoes that formula exactly, and gives undefined for a press separation.
 */
async function undoInkFormula(image: Sharp): Promise<Raster | undefined> {
  const {
    width,
    height,
    pixels: inks,
  } = await rasterOf(image.pipelineColourspace('cmyk').toColourspace('cmyk'));
  const pixels = new Uint8Array(3 * width * height);
  let overprint = 0;
  for (let to = 0, from = 0; to < pixels.length; to += 3, from += 4) {
    const black = inks[from + 3]!;
    overprint += Math.min(inks[from]!, inks[from + 1]!, inks[from + 2]!, black);
    for (let i = 0; i < 3; i++) pixels[to + i] = ((255 - inks[from + i]!) * (255 - black)) / 255 + 0.5;
  }
  return overprint < COMPRESSION_NOISE * width * height ? { width, height, channels: 3, pixels } : undefined;
}

/** Decodes the formats that libvips lacks, and gives undefined for any other. */
export function decodeBitmap(bytes: Buffer): Raster | undefined {
  if (isBmp(bytes)) return decodeBmp(bytes);
  return isNetpbm(bytes) ? decodeNetpbm(bytes) : undefined;
}

export function pipelineOf({ width, height, channels, pixels }: Raster): Sharp {
  const image = sharp(pixels, { raw: { width, height, channels } });
  return channels === 1 ? image.toColourspace('b-w') : image;
}

export async function rasterOf(pipeline: Sharp): Promise<Raster> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, channels: info.channels as 1 | 3, pixels: data };
}
