import { unwarped, type WarpedImage } from '../../../features/face-features.ts';
import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Random } from '../../../random.ts';
import { compose, similarity } from '../../../shapes/affine.ts';

const SIDE = 512;
const NOISE_SHARE = 0.2;
const CLUTTER_SHARE = 0.35;
const CLUTTER_PIECES = 5000;

function paintNoise(pixels: Uint8Array, random: Random): void {
  for (let i = 0; i < pixels.length; i++) pixels[i] = random.below(256);
}

/** A dead leaves image: ovals and bars that occlude each other, many of them small and a few large. */
function paintClutter(pixels: Uint8Array, random: Random): void {
  pixels.fill(128);
  for (let piece = 0; piece < CLUTTER_PIECES; piece++) {
    const [x, y, grey] = [random.below(SIDE), random.below(SIDE), random.below(256)];
    const size = 2 / Math.sqrt(0.003 + random.unit());
    const aspect = Math.exp(0.5 * random.normal());
    const [across, down] = [size * aspect, size / aspect];
    const isOval = random.unit() < 0.6;
    for (let row = Math.max(0, Math.ceil(y - down)); row < Math.min(SIDE, y + down); row++) {
      const half = isOval ? across * Math.sqrt(1 - ((row - y) / down) ** 2) : across;
      pixels.subarray(row * SIDE, (row + 1) * SIDE).fill(grey, Math.max(0, x - half), x + half);
    }
  }
}

/** Draws images with no upright face, from which the confidence estimator learns to reject false detections. */
export class NegativeSampler {
  private readonly noise: Pyramid;
  private readonly clutter: Pyramid;

  constructor(kernels: Kernels) {
    const random = new Random(SIDE);
    this.noise = new Pyramid(kernels);
    this.clutter = new Pyramid(kernels);
    paintNoise(this.noise.allocate(SIDE, SIDE), random);
    paintClutter(this.clutter.allocate(SIDE, SIDE), random);
  }

  /** Gives noise, clutter or an enlarged part of the face's image, at a random scale and angle. */
  draw(face: WarpedImage, random: Random): WarpedImage {
    const angle = random.within(Math.PI);
    const kind = random.unit();
    if (kind < NOISE_SHARE + CLUTTER_SHARE) {
      const centre = { x: SIDE * (0.5 + random.within(0.4)), y: SIDE * (0.5 + random.within(0.4)) };
      const [texture, octaves] =
        kind < NOISE_SHARE ? [this.noise, 1 + 5 * random.unit()] : [this.clutter, 3 + 3 * random.unit()];
      return { ...unwarped(texture), toImage: similarity(2 ** octaves, angle, centre) };
    }
    const part = similarity(0.15 + 0.3 * random.unit(), angle, {
      x: random.within(1.1),
      y: random.within(1.1),
    });
    return { ...face, toImage: compose(face.toImage, part) };
  }
}
