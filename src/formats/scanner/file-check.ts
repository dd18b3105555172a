import { fstatSync, readSync } from 'node:fs';
import { withFile } from '../text.ts';

export interface FileCheck {
  bytes: number;
  modifiedMs: number;
  /** Only decoding can settle it: phones append data after a JPEG's end. */
  looksBroken: boolean;
}

const PNG_END = Buffer.from('IEND\xAE\x42\x60\x82', 'latin1');
const JPEG_END = Buffer.from([0xff, 0xd9]);

/** Looks at a few bytes of a JPEG, PNG or BMP for a sign that it was cut off. */
export function checkFile(path: string): FileCheck {
  return withFile(path, (descriptor) => {
    const { size, mtimeMs } = fstatSync(descriptor);
    const read = (position: number, length: number): Buffer => {
      const bytes = Buffer.alloc(length);
      readSync(descriptor, bytes, 0, length, Math.max(0, position));
      return bytes;
    };
    let looksBroken = size === 0;
    if (/\.bmp$/i.test(path)) looksBroken ||= read(2, 4).readUInt32LE() !== size;
    else if (/\.(?:jpe?g|png)$/i.test(path)) {
      const end = read(size - 32, 32);
      looksBroken = !end.includes(JPEG_END) && !end.includes(PNG_END);
    }
    return { bytes: size, modifiedMs: mtimeMs, looksBroken };
  });
}
