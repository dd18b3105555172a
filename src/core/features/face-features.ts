import type { Pyramid } from '../image/pyramid.ts';
import { roundUp } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { FEATURE_SCALE } from '../linalg/normal-equations.ts';
import { compose, IDENTITY, type Affine } from '../shapes/affine.ts';
import { boundingBox, type Box, type Shape } from '../shapes/shape.ts';
import { descriptorLength, descriptorReach, type Descriptor } from './descriptor.ts';
import { HiddenLayer, type HiddenPlan } from './hidden-layer.ts';
import { Hog } from './hog.ts';

/** A patch may lie this far outside the mean shape, in face units. It bounds the canvas of a lost fit. */
const MAX_STRAY = 1;

/** Which features one stage extracts. */
export interface FeaturePlan {
  /** Canonical pixels between the outer eye corners. */
  scale: number;
  descriptor: Descriptor;
  /** The points that get a patch. */
  points: number[];
  /** Scales the shape's difference from the mean shape into further features; 0 leaves them out. */
  shapeGain: number;
  hidden?: HiddenPlan;
  /** Puts each patch's blocks together. Otherwise every patch's first block comes before any second one. */
  byPatch?: boolean;
}

/** An image under an affine warp and a blur, which are applied only when it is sampled. */
export interface WarpedImage {
  pyramid: Pyramid;
  /** From the warped coordinates to the pyramid's pixels. */
  toImage: Affine<'image', 'image'>;
  /** The factor by which it loses resolution. */
  softness: number;
}

export function unwarped(pyramid: Pyramid): WarpedImage {
  return { pyramid, toImage: IDENTITY, softness: 1 };
}

/** n. The features hold the patches, the shape, the hidden layer, zero padding, and last a constant for the bias. */
export function featureCount(
  { descriptor, points, shapeGain, hidden }: FeaturePlan,
  pointCount: number,
): number {
  const others = (shapeGain ? 2 * pointCount : 0) + (hidden?.units ?? 0) + 1;
  return roundUp(points.length * descriptorLength(descriptor) + others, 16);
}

/** φ = h(d(x)): warps the face into its canonical image and describes it there. */
export class FaceFeatures {
  readonly length: number;
  private readonly kernels: Kernels;
  private readonly plan: FeaturePlan;
  private readonly mean: Shape<'canonical'>;
  private readonly meanBox: Box;
  private readonly hog: Hog;
  private readonly hidden: HiddenLayer | undefined;
  private readonly points: Float32Array;
  private readonly reach: number;
  private readonly patchesEnd: number;

  constructor(kernels: Kernels, plan: FeaturePlan, mean: Shape) {
    this.kernels = kernels;
    this.plan = plan;
    this.mean = mean;
    this.meanBox = boundingBox(mean);
    this.length = featureCount(plan, mean.length / 2);
    this.hog = new Hog(kernels, plan.descriptor, plan.byPatch);
    this.points = kernels.heap.zeros(Float32Array, 2 * plan.points.length);
    this.reach = descriptorReach(plan.descriptor);
    this.patchesEnd = plan.points.length * descriptorLength(plan.descriptor);
    this.hidden = plan.hidden && new HiddenLayer(kernels, plan.hidden, this.patchesEnd);
  }

  /** `shape` (2p) is in face units, which `frame` takes to the image. `features` (n) lies in the kernels' memory. */
  describe(
    image: WarpedImage,
    frame: Affine<'canonical', 'image'>,
    shape: Shape<'canonical'>,
    features: Int8Array,
  ): void {
    const { kernels, plan, mean, patchesEnd } = this;
    using _ = kernels.heap.scope();
    const { x, y, width, height } = this.placePatches(shape);
    const address = kernels.heap.reserve(2 * width * (height + 2) + 64) + 64;
    const canvas = { address, width, height: height + 2 };
    const step = 1 / plan.scale;
    const canvasToFace: Affine<'patch', 'canonical'> = {
      xx: step,
      xy: 0,
      x: x * step,
      yx: 0,
      yy: step,
      y: (y - 1) * step,
    };
    image.pyramid.warp(compose(image.toImage, compose(frame, canvasToFace)), canvas, image.softness);
    this.hog.describe(canvas, this.points, features.byteOffset);
    let end = patchesEnd;
    if (plan.shapeGain) {
      const gain = plan.shapeGain * FEATURE_SCALE;
      for (let i = 0; i < shape.length; i++) {
        const level = 64.5 + gain * (shape[i]! - mean[i]!);
        features[end++] = level > FEATURE_SCALE ? FEATURE_SCALE : level > 0 ? level : 0;
      }
    }
    for (let i = end; i < this.length; i++) features[i] = 0;
    this.hidden?.extend(features, end);
    features[this.length - 1] = FEATURE_SCALE;
  }

  /** Puts the patches' centres on the smallest canvas that holds them, and returns it in canonical pixels. */
  private placePatches(shape: Shape): Box {
    const { points, meanBox, reach } = this;
    const { scale, points: chosen } = this.plan;
    let left = Infinity;
    let top = Infinity;
    let right = -Infinity;
    let bottom = -Infinity;
    for (let i = 0; i < chosen.length; i++) {
      const x = scale * clampNear(shape[2 * chosen[i]!]!, meanBox.x, meanBox.width);
      const y = scale * clampNear(shape[2 * chosen[i]! + 1]!, meanBox.y, meanBox.height);
      points[2 * i] = x;
      points[2 * i + 1] = y;
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < top) top = y;
      if (y > bottom) bottom = y;
    }
    for (let i = 0; i < points.length; i += 2) {
      points[i]! -= left - reach;
      points[i + 1]! -= top - reach;
    }
    const width = roundUp(right - left + 2 * reach + 1, 8);
    return { x: left - reach, y: top - reach, width, height: roundUp(bottom - top + 2 * reach + 1, 4) };
  }
}

/** NaN gives the lower bound. */
function clampNear(value: number, start: number, length: number): number {
  const low = start - MAX_STRAY;
  const high = start + length + MAX_STRAY;
  return value > high ? high : value > low ? value : low;
}
