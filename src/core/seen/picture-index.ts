import { cellMeans } from '../image/thumbnail-hash.ts';
import { dot } from '../linalg/dot.ts';
import type { GreyImage, Media } from '../records/frame.ts';

/** In hexadecimal digits. A picture's key is the digest of its pixels, and then its `cosineHash`. */
const DIGEST_DIGITS = 16;
const KEY_DIGITS = DIGEST_DIGITS + 64;
const BAND_DIGITS = 4;
const GRID = 32;
const FREQUENCIES = 16;
/**
 * The greatest Hamming distance between copies, out of 256 bits. Halving or hard compression changes up to 9, and
 * two people in one studio differ in over 40. It is below the number of bands, so that copies always share a band.
 */
const COPY_DISTANCE = 15;
/** This limits each bucket, since a long video of a still scene has thousands of frames with nearly one hash. */
const BUCKET_SIZE = 256;

const COSINES = Array.from({ length: FREQUENCIES }, (_, k) =>
  Float64Array.from({ length: GRID }, (_, i) => Math.cos((Math.PI * (k + 1) * (i + 0.5)) / GRID)),
);

/** A perceptual hash: the signs of 16 x 16 low DCT frequencies. Model files hold it, so it must never change. */
export function cosineHash(image: GreyImage): string {
  const columns = cellMeans(image, GRID);
  const rows = COSINES.map((down) => {
    const line = columns.map((column) => dot(down, column));
    return COSINES.reduce((bits, across) => 2 * bits + Number(dot(across, line) > 0), 0);
  });
  return rows.map((bits) => bits.toString(16).padStart(BAND_DIGITS, '0')).join('');
}

function bandsOf(key: string): number[] {
  const bands = [];
  for (let at = DIGEST_DIGITS; at < Math.min(key.length, KEY_DIGITS); at += BAND_DIGITS)
    bands.push(Number.parseInt(key.slice(at, at + BAND_DIGITS), 16));
  return bands;
}

function isNear(bands: readonly number[], key: string): boolean {
  let distance = 0;
  for (let band = 0; band < bands.length && distance <= COPY_DISTANCE; band++) {
    const at = DIGEST_DIGITS + band * BAND_DIGITS;
    let bits = bands[band]! ^ Number.parseInt(key.slice(at, at + BAND_DIGITS), 16);
    for (; bits !== 0; bits &= bits - 1) distance++;
  }
  return distance <= COPY_DISTANCE;
}

/** What tells a frame from its neighbours: its place in a video, or else the numbers in its name. */
function numberOf({ path, entry, frame }: Media): string {
  if (frame !== undefined) return String(frame + 1);
  const stem = (entry ?? path)
    .split(/[\\/]/)
    .at(-1)!
    .replace(/\.[^.]*$/, '');
  return stem.match(/\d+/g)?.map(Number).join('-') ?? '';
}

/** The key of a picture whose neighbours in a recording are not to count as copies of it, however alike they are. */
export function numberedKey(key: string, media: Media): string {
  return `${key} ${numberOf(media)}`;
}

/** Is false if the frame numbers show that the frame at `media` is a neighbour of a listed picture, and not a copy. */
export function mayBeCopyOf(listed: string, media?: Media): boolean {
  const number = listed.slice(KEY_DIGITS + 1);
  return !number || !media || [number, ''].includes(numberOf(media));
}

/**
 * Finds the picture that another is a copy of. One that is listed by its whole key is found resized or re-encoded
 * too; one that is listed by its digest alone, only in the same pixels.
 */
export class PictureIndex {
  private readonly byDigest = new Map<string, string>();
  private readonly byBand = new Map<number, string[]>();

  constructor(pictures: Iterable<string> = []) {
    for (const key of pictures) this.add(key);
  }

  add(key: string): void {
    this.byDigest.set(key.slice(0, DIGEST_DIGITS), key);
    bandsOf(key).forEach((bits, band) => {
      const bucket = this.byBand.get((band << 16) | bits);
      if (!bucket) this.byBand.set((band << 16) | bits, [key]);
      else if (bucket.length < BUCKET_SIZE) bucket.push(key);
    });
  }

  /** Returns the key under which the matching picture was listed. */
  find(key: string, media?: Media): string | undefined {
    const same = this.byDigest.get(key.slice(0, DIGEST_DIGITS));
    if (same !== undefined) return same;
    const bands = bandsOf(key);
    for (const [band, bits] of bands.entries()) {
      const near = this.byBand
        .get((band << 16) | bits)
        ?.find((other) => isNear(bands, other) && mayBeCopyOf(other, media));
      if (near !== undefined) return near;
    }
    return undefined;
  }
}
