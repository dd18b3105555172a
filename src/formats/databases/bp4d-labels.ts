import { InputError } from '../../core/errors.ts';
import type { Metadata } from '../../core/records/frame.ts';
import { span } from '../../core/shapes/scheme.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { readMatVariable } from '../mat/mat-file.ts';
import { pointsOfMatrix, type MatStruct, type MatValue } from '../mat/mat-value.ts';
import { findHeader, openTable } from '../table.ts';
import { readHead } from '../text.ts';
import { poseOfAngles, poseOfRotation } from './head-pose.ts';

const OCCLUSION_COLUMN = 99;
const UNKNOWN = 9;
const NO_UNITS = 'Its first row does not list action units.';
const UNIT_NAMES = span(1, OCCLUSION_COLUMN).flatMap((unit) => [`${unit}`, `AU${unit}`]);

export interface Features {
  /** Whether the file is BP4D+'s. */
  plus: boolean;
  /** Maps frame numbers to labels. `points` is absent where the database's tracker lost the face. */
  frames: Map<number, { points?: Shape; pose: Metadata }>;
}

function numbersOf(value: MatValue | undefined): ArrayLike<number> {
  return value?.kind === 'numbers' ? value.values : [];
}

function poseOf({ headPose, pose }: MatStruct): Metadata {
  if (headPose) return poseOfAngles(numbersOf(headPose));
  const rotation = numbersOf(pose?.kind === 'structs' ? pose.items[0]?.rot : undefined);
  return rotation.length === 9 ? poseOfRotation((row, column) => rotation[3 * column + row]!) : {};
}

/** Reads a file of `2DFeatures`. The two releases are told apart by their fields, whatever the MAT version. */
export async function readFeatures(path: string): Promise<Features> {
  const fit = await readMatVariable(path, 'fit', ['frame', 'pred', 'pose', 'rot', 'pts_2d', 'headPose']);
  if (fit.kind !== 'structs') throw new InputError('Its fit is not a struct array.');
  const plus = fit.items[0]?.pts_2d !== undefined;
  const name = plus ? 'pts_2d' : 'pred';
  const frames: Features['frames'] = new Map();
  let frame = 0;
  for (const [i, entry] of fit.items.entries()) {
    const points = pointsOfMatrix(entry[name], `fit(${i + 1}).${name}`);
    // A lost frame may lack its number too.
    const stated = numbersOf(entry.frame)[0];
    frame = Number.isInteger(stated) && (points || stated! > frame) ? stated! : frame + 1;
    if (frames.get(frame)?.points) throw new InputError(`It lists frame ${frame} twice.`);
    frames.set(frame, { points, pose: points ? poseOf(entry) : {} });
  }
  return { plus, frames };
}

/** Reads a file of `AU_OCC`, by frame number. A unit is 1 if present, 0 if absent, and left out if unknown. */
export function readActionUnits(path: string): Map<number, Metadata> {
  const frames = new Map<number, Metadata>();
  if (!findHeader(readHead(path).replaceAll('\0', ''), UNIT_NAMES)) throw new InputError(NO_UNITS);
  const { header, rows } = openTable(path, UNIT_NAMES);
  const units = header.columns.slice(1).map((name) => Number(/^(?:AU)?\s*(\d+)$/i.exec(name)?.[1]));
  const coded = units.filter((unit) => !Number.isNaN(unit));
  if (coded.includes(0) || new Set(coded).size < Math.max(1, coded.length)) {
    throw new InputError(NO_UNITS);
  }
  for (const row of rows) {
    const frame = row.number(0);
    if (!Number.isInteger(frame)) throw row.fault(0, 'is not a frame number');
    const metadata: Metadata = {};
    for (const [i, unit] of units.entries()) {
      const code = Number.isNaN(unit) ? NaN : row.number(i + 1);
      if (code === UNKNOWN || Number.isNaN(code)) continue;
      if (code !== 0 && code !== 1) throw row.fault(i + 1, 'is not 0, 1 or 9');
      metadata[unit === OCCLUSION_COLUMN ? 'occluded' : `AU${unit}`] = code;
    }
    frames.set(frame, metadata);
  }
  return frames;
}
