import type { Pyramid } from '../image/pyramid.ts';
import { roundUp } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, IDENTITY, MIRROR, similarity, transformPoint } from '../shapes/affine.ts';
import { intersectionOverUnion, type Box } from '../shapes/shape.ts';
import { loadCascade, type HaarCascades } from './haar-cascade.ts';
import { scanSizes, type SizeRange } from './scan-sizes.ts';

const SIZE_STEP = 1.15;
/** Entries in a row of an integral image, enough for the finest scan. */
const STRIDE = 1000;
/** Windows may stick out of the image by this many scan pixels, so that tight crops are found. */
const MARGIN = 4;
const MAX_HITS = 4096;
const SAME_FACE_OVERLAP = 0.45;

/** One pass of a cascade over the picture. */
export interface HaarScan {
  cascade: keyof HaarCascades;
  /** The roll, clockwise in radians, of the faces that it finds. */
  angle: number;
  mirrored: boolean;
}

export const UPRIGHT: HaarScan = { cascade: 'frontal', angle: 0, mirrored: false };

/** The mean of the overlapping windows that passed. */
interface Detection {
  box: Box<'image'>;
  windows: number;
}

export class ViolaJones {
  private readonly kernels: Kernels;
  private readonly cascades: HaarCascades;
  private readonly loaded: Record<keyof HaarCascades, number>;
  private readonly sums: number;
  private readonly squares: number;
  private readonly hits: Int32Array;

  constructor(kernels: Kernels, cascades: HaarCascades) {
    this.kernels = kernels;
    this.cascades = cascades;
    this.loaded = {
      frontal: loadCascade(kernels, cascades.frontal, STRIDE),
      profile: loadCascade(kernels, cascades.profile, STRIDE),
    };
    this.sums = kernels.heap.zeros(Int32Array, STRIDE * STRIDE).byteOffset;
    this.squares = kernels.heap.zeros(Int32Array, STRIDE * STRIDE).byteOffset;
    this.hits = kernels.heap.zeros(Int32Array, 2 * MAX_HITS);
  }

  /** Yields large faces first. */
  *detect(pyramid: Pyramid, scan: HaarScan, range: SizeRange): Generator<Detection> {
    let open: Detection[] = [];
    for (const size of scanSizes(pyramid, range, this.cascades[scan.cascade].size, SIZE_STEP)) {
      const touched = new Set(this.windowsAt(pyramid, scan, size).map((box) => mergeWindow(open, box)));
      yield* strongestFirst(open.filter((detection) => !touched.has(detection)));
      open = [...touched];
    }
    yield* strongestFirst(open);
  }

  private windowsAt(pyramid: Pyramid, scan: HaarScan, size: number): Box[] {
    const { kernels, sums, squares, hits } = this;
    using _ = kernels.heap.scope();
    const window = this.cascades[scan.cascade].size;
    const step = size / window;
    const [cos, sin] = [Math.abs(Math.cos(scan.angle)), Math.abs(Math.sin(scan.angle))];
    const width = Math.ceil((cos * pyramid.width + sin * pyramid.height) / step) + 2 * MARGIN;
    const height = Math.ceil((sin * pyramid.width + cos * pyramid.height) / step) + 2 * MARGIN;
    const centred = similarity(1, 0, { x: (1 - width) / 2, y: (1 - height) / 2 });
    const placed = similarity(step, scan.angle, { x: (pyramid.width - 1) / 2, y: (pyramid.height - 1) / 2 });
    const toImage = compose(placed, compose(scan.mirrored ? MIRROR : IDENTITY, centred));
    const padded = roundUp(width, 8);
    const canvas = { address: kernels.heap.reserve(2 * padded * height), width: padded, height };
    pyramid.warp(toImage, canvas);
    kernels.integrate(canvas.address, padded, height, sums, squares, STRIDE);
    const [columns, rows] = [width - window + 1, height - window + 1];
    const cascade = this.loaded[scan.cascade];
    const count = kernels.scanCascade(
      cascade,
      sums,
      squares,
      STRIDE,
      columns,
      rows,
      hits.byteOffset,
      MAX_HITS,
    );
    const middle = (window - 1) / 2;
    return Array.from({ length: count }, (_, i) => {
      const { x, y } = transformPoint(toImage, { x: hits[2 * i]! + middle, y: hits[2 * i + 1]! + middle });
      return { x: x - size / 2, y: y - size / 2, width: size, height: size };
    });
  }
}

/** Adds a window to the detection that it overlaps, or starts a new one. */
function mergeWindow(detections: Detection[], window: Box): Detection {
  let detection = detections.find(({ box }) => intersectionOverUnion(box, window) > SAME_FACE_OVERLAP);
  if (!detection) detections.push((detection = { box: { ...window }, windows: 0 }));
  detection.windows++;
  for (const key of ['x', 'y', 'width', 'height'] as const) {
    detection.box[key] += (window[key] - detection.box[key]) / detection.windows;
  }
  return detection;
}

function strongestFirst(detections: Detection[]): Detection[] {
  return detections.toSorted((a, b) => b.windows - a.windows);
}
