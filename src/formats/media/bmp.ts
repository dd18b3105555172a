import { InputError } from '../../core/errors.ts';
import { checkSize, type Raster, type Size } from './raster.ts';

const FILE_HEADER_BYTES = 14;
const COLOUR_MASKS_AT = 54;
const Compression = { none: 0, runLength8: 1, runLength4: 2, bitFields: 3 };
const CUT_OFF = 'the image is cut off';

export function isBmp(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 2) === 'BM';
}

export function bmpSize(bytes: Buffer): Size {
  if (bytes.length < COLOUR_MASKS_AT) throw new InputError(CUT_OFF);
  if (bytes.readUInt32LE(FILE_HEADER_BYTES) < 40) throw new InputError('OS/2 bitmaps are not supported');
  const size = { width: bytes.readInt32LE(18), height: Math.abs(bytes.readInt32LE(22)) };
  checkSize(size);
  return size;
}

/** Decodes Windows bitmaps of every depth, with palettes, run lengths or colour masks, in either row order. */
export function decodeBmp(bytes: Buffer): Raster {
  const { width, height } = bmpSize(bytes);
  const depth = bytes.readUInt16LE(28);
  const compression = bytes.readUInt32LE(30);
  const runLength =
    (compression === Compression.runLength8 && depth === 8) ||
    (compression === Compression.runLength4 && depth === 4);
  const masked = compression === Compression.bitFields && (depth === 16 || depth === 32);
  if (!(runLength || masked || (compression === Compression.none && [1, 4, 8, 16, 24, 32].includes(depth)))) {
    throw new InputError(`a BMP of ${depth} bits with compression ${compression} is not supported`);
  }

  let data: Uint8Array = bytes.subarray(bytes.readUInt32LE(10));
  if (runLength) data = expandRuns(data, { width, height }, depth);
  const stride = runLength ? width : 4 * Math.ceil((width * depth) / 32);
  if (data.length < stride * height) throw new InputError(CUT_OFF);

  let convertRow: RowConverter = bgrRow;
  if (depth <= 8) convertRow = paletteRow(bytes, runLength ? 8 : depth);
  else if (depth !== 24) convertRow = maskedRow(depth / 8, colourMasks(bytes, depth, masked));

  const topDown = bytes.readInt32LE(22) < 0;
  const pixels = new Uint8Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    const stored = topDown ? y : height - 1 - y;
    convertRow(data.subarray(stored * stride), pixels.subarray(3 * width * y, 3 * width * (y + 1)));
  }
  return { width, height, channels: 3, pixels };
}

/** Gives a plain 24-bit bitmap's blue, green and red bytes without copying them, or undefined for other images. */
export function storedBgr(bytes: Buffer): (Size & { rowStart: (y: number) => number }) | undefined {
  if (!isBmp(bytes)) return undefined;
  const { width, height } = bmpSize(bytes);
  const [start, stride] = [bytes.readUInt32LE(10), 4 * Math.ceil((3 * width) / 4)];
  const plain = bytes.readUInt16LE(28) === 24 && bytes.readUInt32LE(30) === Compression.none;
  if (!plain || bytes.length < start + stride * height) return undefined;
  const topDown = bytes.readInt32LE(22) < 0;
  return { width, height, rowStart: (y) => start + stride * (topDown ? y : height - 1 - y) };
}

type RowConverter = (stored: Uint8Array, rgb: Uint8Array) => void;

function bgrRow(stored: Uint8Array, rgb: Uint8Array): void {
  for (let i = 0; i < rgb.length; i += 3) {
    rgb[i] = stored[i + 2]!;
    rgb[i + 1] = stored[i + 1]!;
    rgb[i + 2] = stored[i]!;
  }
}

function paletteRow(bytes: Buffer, depth: number): RowConverter {
  const palette = bytes.subarray(FILE_HEADER_BYTES + bytes.readUInt32LE(FILE_HEADER_BYTES));
  return (stored, rgb) => {
    for (let i = 0, bit = 0; i < rgb.length; i += 3, bit += depth) {
      const entry = 4 * ((stored[bit >> 3]! >> (8 - depth - (bit & 7))) & ((1 << depth) - 1));
      rgb[i] = palette[entry + 2]!;
      rgb[i + 1] = palette[entry + 1]!;
      rgb[i + 2] = palette[entry]!;
    }
  };
}

function colourMasks(bytes: Buffer, depth: number, stated: boolean): number[] {
  if (!stated) return depth === 16 ? [0x7c00, 0x3e0, 0x1f] : [0xff0000, 0xff00, 0xff];
  if (bytes.length < COLOUR_MASKS_AT + 12) throw new InputError(CUT_OFF);
  return [0, 4, 8].map((offset) => bytes.readUInt32LE(COLOUR_MASKS_AT + offset));
}

function maskedRow(pixelBytes: number, masks: number[]): RowConverter {
  return (stored, rgb) => {
    for (let i = 0, at = 0; i < rgb.length; i += 3, at += pixelBytes) {
      let value = 0;
      for (let byte = 0; byte < pixelBytes; byte++) value |= stored[at + byte]! << (8 * byte);
      for (let channel = 0; channel < 3; channel++) {
        const mask = masks[channel]!;
        rgb[i + channel] = (255 * ((value & mask) >>> 0)) / mask + 0.5;
      }
    }
  };
}

/** Expands run-length coding to one palette index a byte. */
function expandRuns(runs: Uint8Array, { width, height }: Size, depth: number): Uint8Array {
  const indices = new Uint8Array(width * height);
  let x = 0;
  let y = 0;
  const put = (byte: number, position: number): void => {
    if (x < width) indices[y * width + x++] = depth === 8 ? byte : (byte >> (position % 2 ? 0 : 4)) & 15;
  };
  for (let at = 0; y < height;) {
    if (at + 2 > runs.length) throw new InputError(CUT_OFF);
    const count = runs[at++]!;
    const code = runs[at++]!;
    if (count > 0) {
      for (let i = 0; i < count; i++) put(code, i);
    } else if (code === 0) {
      x = 0;
      y++;
    } else if (code === 1) {
      break;
    } else if (code === 2) {
      x += runs[at++] ?? 0;
      y += runs[at++] ?? 0;
    } else {
      for (let i = 0; i < code; i++) put(runs[at + ((i * depth) >> 3)]!, i);
      at += 2 * Math.ceil((code * depth) / 16);
    }
  }
  return indices;
}
