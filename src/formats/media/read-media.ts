import { readFile, stat } from 'node:fs/promises';
import { InputError } from '../../core/errors.ts';
import type { GreyImage, Media } from '../../core/records/frame.ts';
import { namingFaults } from './media-fault.ts';
import { greyOf, type Raster } from './raster.ts';
import { decodeBitmap, openStill, rasterOf } from './still.ts';

const MAX_FILE_MB = 1024;

/** The luminance of an image, a zip member or a video frame. Keep several calls in flight. */
export function readGrey(media: Media): Promise<GreyImage> {
  return namingFaults(media, async () => greyOf(await decodeStill(await stillBytes(media))));
}

async function decodeStill(bytes: Buffer): Promise<Raster> {
  return decodeBitmap(bytes) ?? rasterOf((await openStill(bytes)).pipeline());
}

async function stillBytes({ path }: Media): Promise<Buffer> {
  if ((await stat(path)).size > MAX_FILE_MB * 2 ** 20) {
    throw new InputError(`the file is over the limit of ${MAX_FILE_MB} MB for an image`);
  }
  return readFile(path);
}
