import type { Pyramid } from '../../image/pyramid.ts';
import type { Landmarks, Prediction, Values } from '../../records/frame.ts';
import { inStoredPixels, type DisplaySize } from '../../shapes/pixel-aspect.ts';
import { intersectionArea, intersectionOverUnion, type Box } from '../../shapes/shape.ts';
import { classesOrNone, NO_FACE, type Field, type Measure } from './measure.ts';

export interface MeasuredFace {
  /** The person, as `track` numbers them. */
  id?: number;
  box: Box;
  /** Set if the method fitted points of its own. */
  landmarks?: Landmarks;
  values: Values;
}

/** What one method of a measure found in one frame. The main face comes first. */
export interface Measurement<Face = MeasuredFace> {
  measure: string;
  method: string;
  faces: Face[];
}

/**
 * Takes frames in order. `follows` says that the picture is the next frame after the last call's, in the same
 * video. The main face comes first: the largest, or the one that is being tracked. `people` are the fits
 * of the wanted people, where they are known. Their faces are looked for even if they are not detected.
 */
export type Estimator = (
  pyramid: Pyramid,
  follows: boolean,
  people?: readonly Pick<Prediction, 'landmarks' | 'confidence'>[],
) => MeasuredFace[];

/** Keeps the declared fields, with numbers rounded to their decimals. NaN counts as not measured. */
export function roundValues({ fields }: Pick<Measure, 'fields'>, values: Values): Values {
  const rounded: Values = {};
  for (const field of fields) {
    const value = values[field.name];
    if ('classes' in field) rounded[field.name] = value;
    else if (Number.isFinite(value)) rounded[field.name] = Number((value as number).toFixed(field.decimals));
  }
  return rounded;
}

/** Converts the values that are places in the picture. */
export function valuesInStoredPixels(
  fields: readonly Field[],
  size: DisplaySize | undefined,
  values: Values,
): Values {
  if (!size?.stored) return values;
  const stored = { ...values };
  for (const field of fields) {
    const value = values[field.name];
    if (!('axis' in field && field.axis) || typeof value !== 'number') continue;
    const { points } = inStoredPixels(size, { points: Float64Array.of(value, value) });
    stored[field.name] = points[field.axis === 'x' ? 0 : 1];
  }
  return stored;
}

export function valuesOfNoFace({ fields }: Measure): Values {
  return Object.fromEntries(fields.filter((field) => 'classes' in field).map(({ name }) => [name, NO_FACE]));
}

/** The value by which a frame with these faces is sorted, which is that of the face that comes first. */
export function leadingValue(
  faces: readonly { values: Values }[],
  field: Field,
  descending = false,
): Values[string] {
  if (faces.length === 0) return NO_FACE;
  const rank = (value: number | string): number =>
    'classes' in field ? classesOrNone(field).indexOf(String(value)) : Number(value);
  const sorted = faces.flatMap(({ values }) => values[field.name] ?? []).sort((a, b) => rank(a) - rank(b));
  return sorted.at(descending ? -1 : 0);
}

/** Whether most of the smaller box lies in the other, as a face's landmarks do in its head's box. */
export function boxesOfSameFace(a: Box, b: Box): boolean {
  return intersectionArea(a, b) > 0.5 * Math.min(a.width * a.height, b.width * b.height);
}

/** The one of `faces` that lies on the face in `box`. Where heads overlap, it is the closest match. */
export function faceAt<Face extends { box: Box }>(faces: readonly Face[], box: Box): Face | undefined {
  return faces
    .filter((face) => boxesOfSameFace(face.box, box))
    .sort((a, b) => intersectionOverUnion(b.box, box) - intersectionOverUnion(a.box, box))[0];
}
