import type { Sharp } from 'sharp';
import type { Media } from '../../core/records/frame.ts';
import { pixelAspectOf, type DisplaySize } from '../../core/shapes/pixel-aspect.ts';
import { namingFaults } from './media-fault.ts';
import type { Raster, Size } from './raster.ts';
import { loadMedia } from './read-media.ts';
import { decodeBitmap, openStill, pipelineOf } from './still.ts';

/** The last bytes of a complete file, in the formats that are sent to a browser as they are. */
const ENDINGS: Record<string, string> = { jpeg: 'ffd9', png: '49454e44ae426082' };
const THUMBNAIL_SIDE = 512;

/** The size is that of the upright original, in the pixels that landmarks count. */
export interface EncodedPicture extends Size {
  /** The width of such a pixel over its height, if it is not square. */
  pixelAspect?: number;
  bytes: Uint8Array;
  contentType: string;
}

/** Encodes an upright picture that a browser can show, no larger than `maxSide`. */
export function readPicture(media: Media, maxSide = Infinity): Promise<EncodedPicture> {
  return namingFaults(media, async () => {
    const loaded = await loadMedia(media, 3);
    const fromRaster = (raster: Raster): Promise<EncodedPicture> =>
      encode(pipelineOf(raster), raster, maxSide);
    if (!Buffer.isBuffer(loaded)) return fromRaster(loaded);
    const bitmap = decodeBitmap(loaded);
    if (bitmap) return fromRaster(bitmap);

    const still = await openStill(loaded);
    const { width, height, format } = still;
    const ending = ENDINGS[format];
    const complete = ending !== undefined && loaded.subarray(-ending.length / 2).toString('hex') === ending;
    if (complete && still.plain && Math.max(width, height) <= maxSide) {
      return { bytes: loaded, contentType: `image/${format}`, width, height };
    }
    return encode(await still.pipeline(), still, maxSide);
  });
}

async function encode(image: Sharp, size: DisplaySize, maxSide: number): Promise<EncodedPicture> {
  const { width, height } = size;
  if (Math.max(width, height) > maxSide) image.resize(maxSide, maxSide, { fit: 'inside' });
  // Landmarks are placed on the larger pictures at high zoom. Optimised coding would double the time.
  const quality = maxSide <= THUMBNAIL_SIDE ? { quality: 80 } : { quality: 95, chromaSubsampling: '4:4:4' };
  const bytes = await image.jpeg({ ...quality, optimiseCoding: false }).toBuffer();
  return {
    bytes,
    contentType: 'image/jpeg',
    ...(size.stored ?? { width, height }),
    pixelAspect: pixelAspectOf(size),
  };
}
