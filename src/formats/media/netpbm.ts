import { InputError } from '../../core/errors.ts';
import { stretchedLevels } from './levels.ts';
import { checkSize, type Raster, type Size } from './raster.ts';

/** Comments make a header's length open-ended; none in real use comes near this. */
export const MAX_HEADER_BYTES = 8192;
const GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const HEADER = new RegExp(String.raw`^P([2356])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);
const CUT_OFF = 'the image is cut off';

interface Header extends Size {
  channels: 1 | 3;
  plain: boolean;
  white: number;
  length: number;
}

export function isNetpbm(bytes: Buffer): boolean {
  return /^P[2356]/.test(bytes.toString('latin1', 0, 2));
}

export function netpbmHeader(bytes: Buffer): Header {
  const match = HEADER.exec(bytes.toString('latin1', 0, MAX_HEADER_BYTES));
  const [, kind, width = 0, height = 0, white = 0] = match?.map(Number) ?? [];
  if (!match || white < 1 || white > 65_535) throw new InputError('the PGM or PPM header is damaged');
  checkSize({ width, height });
  const channels = kind === 2 || kind === 5 ? 1 : 3;
  return { width, height, channels, plain: kind! < 5, white, length: match[0].length };
}

/** Decodes PGM and PPM, binary or plain, of up to 16 bits. */
export function decodeNetpbm(bytes: Buffer): Raster {
  const { width, height, channels, plain, white, length } = netpbmHeader(bytes);
  const count = width * height * channels;
  const wide = !plain && white > 255;
  const size = wide ? 2 * count : count;
  // Windows programs may end the header with two characters.
  const crlf = bytes[length - 1] === 13 && bytes[length] === 10 && bytes.length > length + size;
  const data = bytes.subarray(crlf ? length + 1 : length);
  if (data.length < size) throw new InputError(CUT_OFF);
  if (!plain && white === 255) return { width, height, channels, pixels: data.subarray(0, count) };

  const sample = plain ? plainSamples(data) : (i: number) => (wide ? data.readUInt16BE(2 * i) : data[i]!);
  const samples = new Uint16Array(count);
  for (let i = 0; i < count; i++) samples[i] = Math.min(white, sample(i));
  const stretched = white > 255 ? stretchedLevels(samples, white) : undefined;
  const pixels = stretched ?? new Uint8Array(count).map((_, i) => (255 * samples[i]!) / white + 0.5);
  return { width, height, channels, pixels };
}

function plainSamples(data: Buffer): () => number {
  const tokens = data.toString('latin1').matchAll(/\S+/g);
  return () => {
    const token = tokens.next().value?.[0];
    if (token === undefined) throw new InputError(CUT_OFF);
    if (!/^\d+$/.test(token)) throw new InputError('a sample is not a whole number');
    return Number(token);
  };
}
