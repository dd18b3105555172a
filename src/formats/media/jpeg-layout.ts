import type { Size } from './raster.ts';

const Marker = {
  start: 0xffd8,
  end: 0xffd9,
  baseline: 0xffc0,
  huffman: 0xffc4,
  scan: 0xffda,
  quantisation: 0xffdb,
  restart: 0xffdd,
  firstApplication: 0xffe0,
  exif: 0xffe1,
  adobe: 0xffee,
};
const REQUIRED = [Marker.baseline, Marker.huffman, Marker.quantisation];
const ADOBE_YCBCR = 1;
const ORIENTATION_TAG = 0x112;

export interface BaselineJpeg extends Size {
  /** As in EXIF, from 1 to 8. */
  orientation: number;
  /** The file without its metadata, some of which would make FFmpeg mirror the picture. */
  coded: Buffer;
}

function orientationIn(tiff: Buffer): number {
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const little = tiff[0] === 0x49;
  const directory = view.getUint32(4, little);
  for (let left = view.getUint16(directory, little), at = directory + 2; left > 0; left--, at += 12)
    if (view.getUint16(at, little) === ORIENTATION_TAG) return view.getUint16(at + 8, little);
  return 1;
}

function parse(bytes: Buffer): BaselineJpeg | undefined {
  if (bytes.readUInt16BE() !== Marker.start) return undefined;
  const kept = [bytes.subarray(0, 2)];
  const segments = new Map<number, Buffer>();
  let orientation: number | undefined;
  let at = 2;
  for (let marker; (marker = bytes.readUInt16BE(at)) !== Marker.scan;) {
    const segment = bytes.subarray(at, (at += 2 + bytes.readUInt16BE(at + 2)));
    segments.set(marker, segment);
    if (REQUIRED.includes(marker) || marker === Marker.restart) kept.push(segment);
    else if (marker < Marker.firstApplication || marker === 0xffff) return undefined;
    else if (marker === Marker.exif && segment.toString('latin1', 4, 8) === 'Exif')
      orientation ??= orientationIn(segment.subarray(10));
  }
  if (!REQUIRED.every((marker) => segments.has(marker))) return undefined;
  const frame = segments.get(Marker.baseline)!;
  const components = frame.readUInt8(9);
  // An RGB file says so in Adobe's segment, or names its first component "R".
  const transform = segments.get(Marker.adobe)?.readUInt8(15) ?? ADOBE_YCBCR;
  const hasLuma = components === 1 || (components === 3 && transform === ADOBE_YCBCR && frame[10] === 1);
  const end = bytes.lastIndexOf(Buffer.of(Marker.end >> 8, Marker.end & 255));
  orientation ??= 1;
  if (!hasLuma || bytes[at + 4] !== components || end < at || orientation < 1 || orientation > 8)
    return undefined;
  const coded = Buffer.concat([...kept, bytes.subarray(at, end + 2)]);
  return { width: frame.readUInt16BE(7), height: frame.readUInt16BE(5), orientation, coded };
}

/** Recognises what cameras write: a whole, grey or YCbCr JPEG that has its own tables and one sequential scan. */
export function baselineJpeg(bytes: Buffer): BaselineJpeg | undefined {
  try {
    return parse(bytes);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
