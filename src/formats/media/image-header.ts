import { readSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { withFile } from '../text.ts';
import { bmpSize, isBmp } from './bmp.ts';
import { namingFaults } from './media-fault.ts';
import { isNetpbm, MAX_HEADER_BYTES, netpbmHeader } from './netpbm.ts';
import { plainSize } from './plain-size.ts';
import { checkSize, type Size } from './raster.ts';
import type { ImageHeader } from './still.ts';

/** Reads no pixels, so it does not notice that an image is cut off. */
export function readImageHeader(path: string): Promise<ImageHeader> {
  return namingFaults({ path }, async () => {
    const start = firstBytes(path);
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

function firstBytes(path: string): Buffer {
  const bytes = Buffer.alloc(MAX_HEADER_BYTES);
  return bytes.subarray(
    0,
    withFile(path, (descriptor) => readSync(descriptor, bytes)),
  );
}
