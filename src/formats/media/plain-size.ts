/** Asking libvips for a header costs more than all the rest of importing or exporting a frame. */
import type { Size } from './raster.ts';

const JPEG = { start: 0xffd8, baseline: 0xffc0, progressive: 0xffc2, scan: 0xffda };
/** These segments hold JFIF, the quantisation and Huffman tables, and comments. */
const PLAIN_SEGMENTS = [0xffe0, 0xffdb, 0xffc4, 0xfffe];
const PNG_START = '\x89PNG\r\n\x1a\n\0\0\0\rIHDR';
const PLAIN_CHUNKS = ['IHDR', 'PLTE', 'pHYs', 'sRGB', 'gAMA', 'cHRM', 'bKGD', 'tIME'];

function jpegSize(start: Buffer): Size | undefined {
  let size: Size | undefined;
  for (let at = 2; at + 9 <= start.length; at += 2 + start.readUInt16BE(at + 2)) {
    const marker = start.readUInt16BE(at);
    if (marker === JPEG.scan) return size;
    if (marker === JPEG.baseline || marker === JPEG.progressive)
      size = { width: start.readUInt16BE(at + 7), height: start.readUInt16BE(at + 5) };
    else if (!PLAIN_SEGMENTS.includes(marker)) break;
  }
  return undefined;
}

function pngSize(start: Buffer): Size | undefined {
  for (let at = 8; at + 8 <= start.length; at += 12 + start.readUInt32BE(at)) {
    const chunk = start.toString('latin1', at + 4, at + 8);
    if (chunk === 'IDAT') return { width: start.readUInt32BE(16), height: start.readUInt32BE(20) };
    if (!PLAIN_CHUNKS.includes(chunk)) break;
  }
  return undefined;
}

/** Reads the size of a JPEG or PNG whose first bytes show that it states no rotation. */
export function plainSize(start: Buffer): Size | undefined {
  if (start.toString('latin1', 0, PNG_START.length) === PNG_START) return pngSize(start);
  return start.length >= 2 && start.readUInt16BE() === JPEG.start ? jpegSize(start) : undefined;
}
