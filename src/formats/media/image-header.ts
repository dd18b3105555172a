import { InputError } from '../../core/errors.ts';
import { firstBytes } from '../../files/paths.ts';
import { bmpSize, isBmp } from './bmp.ts';
import { namingFaults } from './media-fault.ts';
import { isNetpbm, MAX_HEADER_BYTES, netpbmHeader } from './netpbm.ts';
import { plainSize } from './plain-size.ts';
import { checkSize, type Size } from './raster.ts';
import type { ImageHeader } from './still.ts';

/** Reads no pixels, so it does not notice that an image is cut off. */
export function readImageHeader(path: string): Promise<ImageHeader> {
  return namingFaults({ path }, async () => {
    const start = firstBytes(path, MAX_HEADER_BYTES);
    if (start.length === 0) throw new InputError('the file is empty');
    const plain = plainSize(start);
    if (plain) checkSize(plain);
    let header: Size & { orientation?: number };
    if (plain) header = plain;
    else if (isBmp(start)) header = bmpSize(start);
    else if (isNetpbm(start)) header = netpbmHeader(start);
    else header = await (await import('./still.ts')).openStill(path);
    return { width: header.width, height: header.height, orientation: header.orientation ?? 1 };
  });
}

const MAY_HAVE_PAGES = /\.(?:gif|tiff?|webp|avif|hei[cf]|hif)$/i;

/** Whether an image is an animation or a stack of pages. One that cannot be opened is reported when it is decoded. */
export async function holdsFurtherPictures(path: string): Promise<boolean> {
  if (!MAY_HAVE_PAGES.test(path)) return false;
  const { openStill } = await import('./still.ts');
  return openStill(path).then(
    ({ pages }) => pages > 1,
    () => false,
  );
}
