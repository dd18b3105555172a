import type { Kernels } from '../kernels/kernels.ts';

type WeightedRectangle = [x: number, y: number, width: number, height: number, weight: number];

/** A weak classifier. It compares its rectangles' weighted sum, over the window's contrast, with the threshold. */
interface Stump {
  rectangles: WeightedRectangle[];
  threshold: number;
  below: number;
  above: number;
}

export interface HaarCascade {
  /** The square window's side. */
  size: number;
  stages: { threshold: number; stumps: Stump[] }[];
}

export interface HaarCascades {
  frontal: HaarCascade;
  profile: HaarCascade;
}

const STUMP_WORDS = 18;
/** OpenCV lowers every stage's threshold by this when it loads a cascade. */
const THRESHOLD_SLACK = 1e-5;

/** Lays a cascade out as the `scanCascade` kernel reads it, for integral images of `stride` entries a row. */
export function loadCascade({ heap }: Kernels, { size, stages }: HaarCascade, stride: number): number {
  const length = stages.reduce((sum, { stumps }) => sum + 2 + STUMP_WORDS * stumps.length, 6);
  const integers = heap.zeros(Int32Array, length);
  const floats = heap.view(Float32Array, integers.byteOffset, length);
  const putCorners = (at: number, x: number, y: number, width: number, height: number): void => {
    const first = 4 * (y * stride + x);
    const below = first + 4 * height * stride;
    integers.set([first, first + 4 * width, below, below + 4 * width], at);
  };
  putCorners(0, 1, 1, size - 2, size - 2);
  floats[4] = (size - 2) ** 2;
  let at = 5;
  for (const stage of stages) {
    integers[at++] = stage.stumps.length;
    floats[at++] = stage.threshold - THRESHOLD_SLACK;
    for (const { rectangles, threshold, below, above } of stage.stumps) {
      rectangles.forEach(([x, y, width, height, weight], i) => {
        putCorners(at + 4 * i, x, y, width, height);
        floats[at + 12 + i] = weight;
      });
      floats.set([threshold, below, above], at + 15);
      at += STUMP_WORDS;
    }
  }
  return integers.byteOffset;
}
