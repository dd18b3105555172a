import { canvasToImage, DenseHog, type Window } from '../../src/core/detection/dense-hog.ts';
import { GREY_LEVEL } from '../../src/core/features/hog.ts';
import { Pyramid, type Plane } from '../../src/core/image/pyramid.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import type { Random } from '../../src/core/random.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import { compose, IDENTITY, type Affine } from '../../src/core/shapes/affine.ts';

const WHITE = 255 * GREY_LEVEL;
const GRAIN_LENGTH = 1 << 15;
/** The probability of each kind of degradation. */
const CHANCE = { blur: 0.3, cover: 0.3, light: 0.4 };
/** The most by which a face is made wider or narrower, as another person's would be. */
const STRETCH = 0.03;

/** Describes windows as a worse camera would have seen them: blurred, dark, noisy or partly covered. */
export class Augmenter {
  private readonly kernels: Kernels;
  private readonly random: Random;
  private readonly cells: DenseHog;
  private readonly pyramid: Pyramid;
  private readonly grain: Float32Array;
  private loaded: GreyImage | undefined;

  constructor(kernels: Kernels, random: Random) {
    this.kernels = kernels;
    this.random = random;
    this.cells = new DenseHog(kernels);
    this.pyramid = new Pyramid(kernels);
    this.grain = Float32Array.from({ length: GRAIN_LENGTH }, () => GREY_LEVEL * random.normal());
  }

  load(image: GreyImage): Pyramid {
    if (image !== this.loaded) this.pyramid.load((this.loaded = image));
    return this.pyramid;
  }

  describe(image: GreyImage, frame: Affine, window: Window, features: Int8Array): void {
    const { side, span } = window;
    const { kernels, random, cells } = this;
    using _ = kernels.heap.scope();
    const canvas = cells.reserveCanvas(side, side);
    const stretch = Math.exp(random.within(STRETCH));
    const stretched = compose(frame, { ...IDENTITY, xx: stretch, yy: 1 / stretch });
    const softness = random.unit() < CHANCE.blur ? 1 + (span / 4) * random.unit() : 1;
    this.load(image).warp(canvasToImage(canvas, stretched, span), canvas, softness);
    const pixels = kernels.heap.view(Int16Array, canvas.address, canvas.width * canvas.height);
    if (random.unit() < CHANCE.cover) this.occlude(pixels, canvas);
    if (random.unit() < CHANCE.light) this.relight(pixels, canvas);
    cells.describeWindow(canvas, window, features.byteOffset);
  }

  /** Pastes a rectangle that is flat, or that shows another part of the window upside down. */
  private occlude(pixels: Int16Array, { width, height }: Plane): void {
    const { random } = this;
    const [across, down] = [width, height].map((length) =>
      Math.round(length * (0.12 + 0.28 * random.unit())),
    );
    const place = (): number => random.below(height - down!) * width + random.below(width - across!);
    const [to, from] = [place(), place()];
    const level = random.unit() < 0.5 ? random.below(WHITE) : undefined;
    for (let row = 0; row < down!; row++) {
      const [target, source] = [to + row * width, from + (down! - 1 - row) * width];
      if (level === undefined) pixels.copyWithin(target, source, source + across!);
      else pixels.fill(level, target, target + across!);
    }
  }

  /** Dims or overexposes, unevenly, and adds a sensor's noise. */
  private relight(pixels: Int16Array, { width, height }: Plane): void {
    const { random, grain } = this;
    const gain = 1.6 * 0.1 ** random.unit();
    const [acrossSlope, downSlope] = [random.within(1.2 * gain) / width, random.within(0.6 * gain) / height];
    const noise = 2 * random.unit();
    const start = random.below(GRAIN_LENGTH - pixels.length);
    for (let y = 0, i = 0; y < height; y++) {
      let light = gain + downSlope * (y - height / 2) - (acrossSlope * width) / 2;
      for (let x = 0; x < width; x++, i++, light += acrossSlope) {
        const level = light * pixels[i]! + noise * grain[start + i]!;
        pixels[i] = level > WHITE ? WHITE : level > 0 ? level : 0;
      }
    }
  }
}
