import { open } from 'node:fs/promises';
import { InputError } from '../../core/errors.ts';
import { bmpSize, isBmp } from './bmp.ts';
import { namingFaults } from './media-fault.ts';
import { isNetpbm, MAX_HEADER_BYTES, netpbmHeader } from './netpbm.ts';
import type { Size } from './raster.ts';
import type { ImageHeader } from './still.ts';

/** Reads no pixels, so it does not notice that an image is cut off. */
export function readImageHeader(path: string): Promise<ImageHeader> {
  return namingFaults({ path }, async () => {
    const start = await firstBytes(path);
    if (start.length === 0) throw new InputError('the file is empty');
    let header: Size & { orientation?: number };
    if (isBmp(start)) header = bmpSize(start);
    else if (isNetpbm(start)) header = netpbmHeader(start);
    else header = await (await import('./still.ts')).openStill(path);
    return { width: header.width, height: header.height, orientation: header.orientation ?? 1 };
  });
}

async function firstBytes(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MAX_HEADER_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
