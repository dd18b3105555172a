import type { GreyImage } from '../../records/frame.ts';

export const CELLS = 32;
/** The pixels that are sampled along each side of a cell. `frameSignature` names a cell's three rows. */
const SAMPLES = 3;
/** A change of this many grey levels is more than noise and flicker. */
export const MIN_CHANGE = 12;

/** More motion than this from one frame to the next is a cut. */
export const CUT_MOTION = 0.5;

/** A picture in 32 x 32 mean grey levels, whatever its size. */
export type FrameSignature = Float32Array;

export function frameSignature({ width, height, pixels }: GreyImage): FrameSignature {
  const count = CELLS * SAMPLES;
  const cells = new Float32Array(CELLS ** 2);
  const columns = new Int32Array(count);
  for (let column = 0; column < count; column++) columns[column] = ((column + 0.5) * width) / count;
  for (let row = 0, cell = 0; row < count; row += SAMPLES) {
    const lineAt = (offset: number): number => Math.floor(((row + offset) * height) / count) * width;
    const [top, middle, bottom] = [lineAt(0.5), lineAt(1.5), lineAt(2.5)];
    for (let column = 0; column < count;) {
      let sum = 0;
      for (const end = column + SAMPLES; column < end; column++) {
        const x = columns[column]!;
        sum += pixels[top + x]! + pixels[middle + x]! + pixels[bottom + x]!;
      }
      cells[cell++] = sum / SAMPLES ** 2;
    }
  }
  return cells;
}

export function changedCells(a: FrameSignature, b: FrameSignature): number {
  return a.reduce((count, level, i) => count + Number(Math.abs(level - b[i]!) > MIN_CHANGE), 0);
}

/** Divides the temporal by the spatial differences, which estimates how many cells the picture has moved. */
export function motionBetween(a: FrameSignature, b: FrameSignature): number {
  let [change, detail] = [0, 1];
  for (let i = CELLS; i < a.length; i++) {
    change += (a[i]! - b[i]!) ** 2;
    detail += (a[i]! - a[i - CELLS]!) ** 2 + (i % CELLS ? (a[i]! - a[i - 1]!) ** 2 : 0);
  }
  return Math.sqrt(change / detail);
}
