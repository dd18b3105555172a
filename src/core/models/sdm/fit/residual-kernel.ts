// The covariance kernel of the residual Gaussian process, for each region of the face. Each of its components is
// exp(-t / yaw - d / appearance), where t is the mean square of the asymmetric difference between two shapes, in face
// units, and d is the cosine distance between their features in that region.
import { descriptorBlocks } from '../../../features/descriptor.ts';
import type { FeaturePlan } from '../../../features/face-features.ts';
import { Heap, roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { farthestPoints } from '../../../shapes/farthest-points.ts';
import { span } from '../../../shapes/scheme.ts';
import { schemeById } from '../../../shapes/schemes.ts';
import { distance, pointAt, pointCount, selectPoints, type Shape } from '../../../shapes/shape.ts';
import type { Exemplar, SdmModel } from './model.ts';
import { Regressor } from './regressor.ts';
import { COMPONENT_COUNT, type SdmSettings } from './settings.ts';

/** A face as the model saw it: its fit and the last stage's features. */
export type FaceDescriptor = Omit<Exemplar, 'gain'>;

/** A part of the face, such as an eye: the indexes of its points' coordinates, and of its patches' features. */
export interface Region {
  coordinates: number[];
  features: number[];
}

/** Regions follow from the mean shape alone, so any scheme has them. Each holds at least one patch. */
export function regionsOf(mean: Shape, { points, descriptor }: FeaturePlan, count: number): Region[] {
  const centres = farthestPoints(selectPoints(mean, points), count).map((patch) => points[patch]!);
  const regions = centres.map((): Region => ({ coordinates: [], features: [] }));
  const regionOf = (point: number): Region => {
    const gaps = centres.map((centre) => distance(pointAt(mean, point), pointAt(mean, centre)));
    return regions[gaps.indexOf(Math.min(...gaps))]!;
  };
  for (const point of span(0, pointCount(mean) - 1))
    regionOf(point).coordinates.push(2 * point, 2 * point + 1);
  let start = 0;
  for (const length of descriptorBlocks(descriptor))
    for (const point of points) regionOf(point).features.push(...span(start, (start += length) - 1));
  return regions.filter(({ features }) => features.length > 0);
}

/** The covariance of one region's residual with an exemplar's. `values` are that region's, from `evaluate`. */
export function covarianceOf(values: Float32Array, exemplar: number, variances: readonly number[]): number {
  let sum = 0;
  for (let c = 0; c < COMPONENT_COUNT; c++) sum += variances[c]! * values[exemplar * COMPONENT_COUNT + c]!;
  return sum;
}

/** Copies a region's features out, and returns the inverse of their norm. */
function gather({ features: places }: Region, features: Int8Array, into: Int8Array): number {
  let squares = 0;
  for (let i = 0; i < places.length; i++) squares += (into[i] = features[places[i]!]!) ** 2;
  // The features of a flat image are all zero.
  return 1 / Math.sqrt(squares || 1);
}

export function residualKernelOf(
  kernels: Kernels,
  { meanShape, stages, card, settings }: SdmModel,
): ResidualKernel {
  const regions = regionsOf(meanShape, stages.at(-1)!.plan, settings.residuals.regions);
  return new ResidualKernel(kernels, settings.residuals, regions, schemeById(card.scheme).mirror);
}

export class ResidualKernel {
  readonly settings: SdmSettings['residuals'];
  readonly regions: readonly Region[];
  private readonly kernels: Kernels;
  private readonly mirror: readonly number[] | undefined;
  private exemplars: readonly FaceDescriptor[] = [];
  /** For each region, a regressor whose rows are the exemplars' normalised features, and room for a face's. */
  private products: { regressor: Regressor; features: Int8Array }[] = [];

  /** Without a `mirror`, yaw cannot be told from any other sideways change of shape. */
  constructor(
    kernels: Kernels,
    settings: SdmSettings['residuals'],
    regions: Region[],
    mirror?: readonly number[],
  ) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.settings = settings;
    this.regions = regions;
    this.mirror = mirror;
  }

  /** Replaces the exemplars. There must be at least one. */
  setExemplars(exemplars: readonly FaceDescriptor[]): this {
    const { kernels } = this;
    kernels.heap.clear();
    this.exemplars = exemplars;
    this.products = this.regions.map((region) => {
      const length = roundUp(region.features.length, 16);
      const values = new Int8Array(exemplars.length * length);
      const scales = Float32Array.from(
        exemplars,
        ({ features }, i) => FEATURE_SCALE * gather(region, features, values.subarray(i * length)),
      );
      const data = { weights: { scales, values }, bias: new Float32Array(exemplars.length) };
      return { regressor: new Regressor(kernels, data), features: kernels.heap.zeros(Int8Array, length) };
    });
    return this;
  }

  /** For each region, the (exemplars × components) values of the kernel, from 0 to 1. */
  evaluate(face: FaceDescriptor): Float32Array[] {
    const turns = this.exemplars.map(({ shape }) => this.yawDistance(face.shape, shape));
    return this.products.map(({ regressor, features }, region) => {
      const scale = gather(this.regions[region]!, face.features, features);
      const cosines = regressor.apply(features);
      const values = new Float32Array(turns.length * COMPONENT_COUNT);
      for (let exemplar = 0, at = 0; exemplar < turns.length; exemplar++) {
        const apart = Math.max(0, 1 - scale * cosines[exemplar]!);
        for (const { yaw = Infinity, appearance } of this.settings.components)
          values[at++] = Math.exp(-turns[exemplar]! / yaw - apart / appearance);
      }
      return values;
    });
  }

  /** Yaw moves a point and its mirror twin the same way, while pitch and expressions move them symmetrically. */
  private yawDistance(a: Float32Array, b: Float32Array): number {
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
