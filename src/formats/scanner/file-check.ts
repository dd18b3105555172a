import { fstatSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { sampledSpans } from '../../core/records/sampled-spans.ts';
import { isNetpbm, MAX_HEADER_BYTES, netpbmHeader } from '../media/netpbm.ts';
import { withFile } from '../text.ts';

export interface FileCheck {
  bytes: number;
  modifiedMs: number;
  /** The checksum of a sample of the file's bytes, by which a copy is recognised. */
  checksum: number;
  /** Only decoding can settle it: phones append data after a JPEG's end. */
  looksBroken: boolean;
}

/** Reads `length` bytes from `position`, which counts from the end if it is negative. */
type Peek = (position: number, length: number) => Buffer;

const PNG_END = Buffer.from('IEND\xAE\x42\x60\x82', 'latin1');
const JPEG_END = Buffer.from([0xff, 0xd9]);
const GIF_END = 0x3b;

function hasEndMark(peek: Peek): boolean {
  const end = peek(-32, 32);
  return end.includes(JPEG_END) || end.includes(PNG_END);
}

function netpbmIsWhole(peek: Peek, size: number): boolean {
  const start = peek(0, MAX_HEADER_BYTES);
  if (!isNetpbm(start)) return false;
  const { width, height, channels, plain, white, length } = netpbmHeader(start);
  return !plain && size >= length + width * height * channels * (white > 255 ? 2 : 1);
}

/** Most writers put a TIFF's directory after its pixels, so a truncated file lacks it. */
function tiffIsWhole(peek: Peek, size: number): boolean {
  const head = peek(0, 8);
  return (head[0] === 0x49 ? head.readUInt32LE(4) : head.readUInt32BE(4)) < size;
}

/** Each extension has a test that tells from a few bytes whether the image is whole. */
const WHOLE: [RegExp, (peek: Peek, size: number) => boolean][] = [
  [/\.(?:jpe?g|png)$/i, hasEndMark],
  [/\.bmp$/i, (peek, size) => peek(2, 4).readUInt32LE() === size],
  [/\.p[gpn]m$/i, netpbmIsWhole],
  [/\.tiff?$/i, tiffIsWhole],
  [/\.webp$/i, (peek, size) => peek(4, 4).readUInt32LE() + 8 === size],
  [/\.gif$/i, (peek) => peek(-1, 1)[0] === GIF_END],
];

/** Looks at a few bytes of an image for a sign that it was cut off. */
export function checkFile(path: string): FileCheck {
  return withFile(path, (descriptor) => {
    const { size, mtimeMs } = fstatSync(descriptor);
    const peek: Peek = (position, length) => {
      const bytes = Buffer.alloc(length);
      readSync(descriptor, bytes, 0, length, position < 0 ? Math.max(0, size + position) : position);
      return bytes;
    };
    const isWhole = WHOLE.find(([extension]) => extension.test(path))?.[1];
    const checksum = crc32(Buffer.concat(sampledSpans(size).map((span) => peek(...span))));
    return {
      bytes: size,
      modifiedMs: mtimeMs,
      checksum,
      looksBroken: size === 0 || isWhole?.(peek, size) === false,
    };
  });
}
