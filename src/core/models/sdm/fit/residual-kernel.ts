import { Heap, roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { schemeById } from '../../../shapes/schemes.ts';
import type { SdmModel } from './model.ts';
import { regionsOf, type Region } from './regions.ts';
import { Regressor } from './regressor.ts';

/** How a face looked to the model: the fit in face units, and the last stage's features. */
export interface FaceDescriptor {
  shape: Float32Array;
  features: Int8Array;
}

/**
 * What two faces' errors in one region can have in common, and the distances over which each fades: `turn` is a
 * mean square in face units, and `features` the cosine distance between the region's own.
 */
const KERNEL_COMPONENTS = [
  // The person, and the labeller's habit.
  { turn: 0.05, features: 1.6 },
  // The same side of the head.
  { turn: 0.0004, features: 0.43 },
  // The same light and expression.
  { turn: Infinity, features: 0.08 },
  // All but the same picture, as in neighbouring frames of a video.
  { turn: Infinity, features: 0.01 },
];

export const COMPONENT_COUNT = KERNEL_COMPONENTS.length;
export const POSE_COMPONENT = 1;

/** Variances, in squared hundredths of a face unit: what each tie adds to an error, and what the label does. */
export interface ResidualVariances {
  ties: readonly [person: number, side: number, light: number, picture: number];
  noise: number;
}

/** Of a region's errors on two faces. `ties` is that region's from `Likeness.to`, and `known` says which face. */
export function covarianceOf(ties: Float32Array, known: number, spread: ResidualVariances): number {
  let sum = 0;
  for (let tie = 0; tie < COMPONENT_COUNT; tie++)
    sum += spread.ties[tie]! * ties[known * COMPONENT_COUNT + tie]!;
  return sum;
}

/** Copies a region's features out, and returns the inverse of their length. */
function gather({ features: places }: Region, features: Int8Array, into: Int8Array): number {
  let squares = 0;
  for (let i = 0; i < places.length; i++) squares += (into[i] = features[places[i]!]!) ** 2;
  // A flat picture has no features at all.
  return 1 / Math.sqrt(squares || 1);
}

export function residualKernelOf(kernels: Kernels, { meanShape, stages, card }: SdmModel): ResidualKernel {
  return new ResidualKernel(
    kernels,
    regionsOf(meanShape, stages.at(-1)!.plan),
    schemeById(card.scheme).mirror,
  );
}

/** How closely a face is tied to some known faces, region by region. */
export class ResidualKernel {
  readonly regions: readonly Region[];
  private readonly kernels: Kernels;
  private readonly mirror: readonly number[] | undefined;
  private known: readonly FaceDescriptor[] = [];
  private comparers: { products: Regressor; features: Int8Array }[] = [];

  /** Without a `mirror`, a turn of the head cannot be told from any other sideways change of shape. */
  constructor(kernels: Kernels, regions: readonly Region[], mirror: readonly number[] | undefined) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.regions = regions;
    this.mirror = mirror;
  }

  /** Takes at least one look, in place of those that it knew. */
  setExemplars(looks: readonly FaceDescriptor[]): this {
    const { kernels } = this;
    kernels.heap.clear();
    this.known = looks;
    this.comparers = this.regions.map((region) => {
      const length = roundUp(region.features.length, 16);
      const values = new Int8Array(looks.length * length);
      const scales = Float32Array.from(
        looks,
        ({ features }, i) => FEATURE_SCALE * gather(region, features, values.subarray(i * length)),
      );
      return {
        products: new Regressor(kernels, {
          weights: { scales, values },
          bias: new Float32Array(looks.length),
        }),
        features: kernels.heap.zeros(Int8Array, length),
      };
    });
    return this;
  }

  /** For each region, a row for each known look: the strength of every tie, from 0 to 1. */
  evaluate(look: FaceDescriptor): Float32Array[] {
    const turns = this.known.map(({ shape }) => this.turnBetween(look.shape, shape));
    return this.comparers.map(({ products, features }, region) => {
      const scale = gather(this.regions[region]!, look.features, features);
      const cosines = products.apply(features);
      const ties = new Float32Array(turns.length * COMPONENT_COUNT);
      for (let known = 0, at = 0; known < turns.length; known++) {
        const apart = Math.max(0, 1 - scale * cosines[known]!);
        for (const tie of KERNEL_COMPONENTS)
          ties[at++] = Math.exp(-turns[known]! / tie.turn - apart / tie.features);
      }
      return ties;
    });
  }

  /** Yaw moves a point and its mirror twin the same way, while pitch and expressions move them symmetrically. */
  private turnBetween(a: Float32Array, b: Float32Array): number {
    const points = a.length / 2;
    let squares = 0;
    for (let point = 0; point < points; point++) {
      const twin = 2 * (this.mirror?.[point] ?? point);
      const sideways = (a[2 * point]! - b[2 * point]! + a[twin]! - b[twin]!) / 2;
      const tilting = (a[2 * point + 1]! - b[2 * point + 1]! - a[twin + 1]! + b[twin + 1]!) / 2;
      squares += sideways * sideways + tilting * tilting;
    }
    return squares / points;
  }
}
