import type { Triangle } from '../../image/piecewise-affine.ts';
import type { TextureFrame } from '../../image/texture.ts';
import type { AppearanceModel } from '../../models/aam/appearance-model.ts';
import { similarity, transformShape } from '../../shapes/affine.ts';
import { span } from '../../shapes/scheme.ts';
import { pointAt, type Point, type Shape } from '../../shapes/shape.ts';

/** Shapes are in face units: the mean face is centred, and its outer eye corners are one unit apart. */
export interface PortraitModel {
  /** Its textures hold the logarithms of red, green and blue, so that skin tone and shading multiply. */
  appearance: AppearanceModel;
  triangles: Triangle[];
  /** What the average smile adds to a shape and to a texture. */
  smile: { shape: Float32Array; texture: Float32Array };
  /** The face's lightness about the mean: near both ends of the training set, and for each combined mode. */
  tone: { range: [number, number]; slopes: number[] };
  terms: string;
}

/** The mesh's points, group after group. The labels are points of the mesh, which makes them exact. */
const GROUP_SIZES = {
  labels: 68,
  lids: 12,
  lashes: 10,
  innerLips: 4,
  skin: 34,
  hairline: 11,
  crown: 17,
  ears: 10,
  neck: 4,
  chest: 7,
  border: 16,
};

export type Group = keyof typeof GROUP_SIZES;
export const GROUPS = Object.keys(GROUP_SIZES) as Group[];

export function pointsOf(group: Group): number[] {
  const first = GROUPS.slice(0, GROUPS.indexOf(group)).reduce((sum, name) => sum + GROUP_SIZES[name], 0);
  return span(first, first + GROUP_SIZES[group] - 1);
}

export function placesOf(shape: Shape, points: readonly number[]): Point[] {
  return points.map((point) => pointAt(shape, point));
}

export function shapeOf(points: readonly Point[]): Shape {
  return Float64Array.from(points.flatMap(({ x, y }) => [x, y]));
}

/** An eye or the mouth. `upper` and `lower` face each other, from left to right. */
export interface Opening {
  corners: [number, number];
  upper: number[];
  lower: number[];
}

const lid = (i: number): number => pointsOf('lids')[i]!;
const lip = (i: number): number => pointsOf('innerLips')[i]!;

export const EYES: Opening[] = [
  { corners: [36, 39], upper: [lid(0), 37, lid(1), 38, lid(2)], lower: [lid(3), 41, lid(4), 40, lid(5)] },
  { corners: [42, 45], upper: [lid(6), 43, lid(7), 44, lid(8)], lower: [lid(9), 47, lid(10), 46, lid(11)] },
];
export const MOUTH: Opening = {
  corners: [60, 64],
  upper: [lip(0), 61, 62, 63, lip(1)],
  lower: [lip(2), 67, 66, 65, lip(3)],
};

export function rimOf({ corners, upper, lower }: Opening): number[] {
  return [corners[0], ...upper, corners[1], ...lower.toReversed()];
}

export function isInside(opening: Opening, triangle: Triangle): boolean {
  const rim = rimOf(opening);
  return triangle.every((point) => rim.includes(point));
}

/** The square that a subject is painted on. It reaches beyond what the camera ever sees. */
export const CANVAS = { side: 464, pixelsPerUnit: 110, centre: { x: 0, y: -0.18 } };
export const TO_CANVAS = similarity(CANVAS.pixelsPerUnit, 0, {
  x: (CANVAS.side - 1) / 2,
  y: (CANVAS.side - 1) / 2 - CANVAS.centre.y * CANVAS.pixelsPerUnit,
});

/** The part of the canvas that is learnt from photographs: head and neck. */
export function textureFrameOf(mean: Float32Array, triangles: readonly Triangle[]): TextureFrame {
  const border = pointsOf('border');
  return {
    width: CANVAS.side,
    height: CANVAS.side,
    reference: transformShape(TO_CANVAS, Float64Array.from(mean)),
    triangles: triangles.filter((triangle) => !triangle.some((point) => border.includes(point))),
  };
}

/** Keeps the noise in shadows from dominating the logarithm. */
const BLACK_LEVEL = 30;

export function toLogarithm(level: number): number {
  return Math.log(level + BLACK_LEVEL);
}

export function toLevel(logarithm: number): number {
  return Math.exp(logarithm) - BLACK_LEVEL;
}
