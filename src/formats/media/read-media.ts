import { readFile, stat } from 'node:fs/promises';
import { InputError } from '../../core/errors.ts';
import type { GreyImage, Media } from '../../core/records/frame.ts';
import { namingFaults } from './media-fault.ts';
import { greyOf, type Raster } from './raster.ts';
import { decodeBitmap, openStill, rasterOf } from './still.ts';
import { readVideoFrame } from './video.ts';

const MAX_FILE_MB = 1024;

/** Reads the luminance of an image, a zip member or a video frame. Keep several calls in flight. */
export function readGrey(media: Media): Promise<GreyImage> {
  return namingFaults(media, async () => greyOf(await decode(await loadMedia(media, 1))));
}

/** Is like `readGrey`, but keeps the colour if the picture has any. */
export function readRaster(media: Media): Promise<Raster> {
  return namingFaults(media, async () => decode(await loadMedia(media, 3)));
}

/** Loads an image's bytes as they are stored, or a video frame's pixels. */
export async function loadMedia(
  { path, frame, entry }: Media,
  videoChannels: 1 | 3,
): Promise<Buffer | Raster> {
  if (frame !== undefined) return readVideoFrame(path, frame, videoChannels);
  if (entry !== undefined) return (await import('./zip.ts')).readZipMember(path, entry);
  if ((await stat(path)).size > MAX_FILE_MB * 2 ** 20) {
    throw new InputError(`the file is over the limit of ${MAX_FILE_MB} MB for an image`);
  }
  return readFile(path);
}

async function decode(loaded: Buffer | Raster): Promise<Raster> {
  if (!Buffer.isBuffer(loaded)) return loaded;
  return decodeBitmap(loaded) ?? rasterOf(await (await openStill(loaded)).pipeline());
}
