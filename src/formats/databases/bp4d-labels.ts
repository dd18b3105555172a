import { InputError } from '../../core/errors.ts';
import type { Metadata } from '../../core/records/frame.ts';
import { span } from '../../core/shapes/scheme.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { withMatVariable } from '../mat/mat-file.ts';
import type { MatStructs, MatValue } from '../mat/mat-value.ts';
import { readRows } from '../table.ts';
import { poseOfAngles, poseOfRotation } from './head-pose.ts';
import { pointsOfMatrix } from './mat-points.ts';

const OCCLUSION_COLUMN = 99;
const UNKNOWN = 9;
const UNIT_NAMES = span(1, OCCLUSION_COLUMN).flatMap((unit) => [`${unit}`, `AU${unit}`]);

export interface Features {
  /** Whether the file is BP4D+'s. */
  plus: boolean;
  /** By frame number; `points` is absent where the database's tracker lost the face. */
  frames: Map<number, { points?: Shape; pose: Metadata }>;
}

function numbersOf(value: MatValue | undefined): ArrayLike<number> {
  return value?.kind === 'numbers' ? value.values : [];
}

function poseOf(fit: MatStructs, index: number, plus: boolean): Metadata {
  if (plus) return poseOfAngles(numbersOf(fit.field(index, 'headPose')));
  const pose = fit.field(index, 'pose');
  const rotation = numbersOf(pose?.kind === 'structs' ? pose.field(0, 'rot') : undefined);
  return rotation.length === 9 ? poseOfRotation((row, column) => rotation[3 * column + row]!) : {};
}

/** A file of `2DFeatures`. The two releases are told apart by their fields, whatever the MAT version. */
export function readFeatures(path: string): Promise<Features> {
  return withMatVariable(path, 'fit', (fit) => {
    if (fit.kind !== 'structs') throw new InputError('Its fit is not a struct array.');
    const plus = fit.field(0, 'pts_2d') !== undefined;
    const name = plus ? 'pts_2d' : 'pred';
    const frames: Features['frames'] = new Map();
    let frame = 0;
    for (let i = 0; i < fit.length; i++) {
      // A lost frame may lack its number too.
      const stated = numbersOf(fit.field(i, 'frame'))[0];
      const points = pointsOfMatrix(fit.field(i, name), `fit(${i + 1}).${name}`);
      frame = Number.isInteger(stated) && (points || stated! > frame) ? stated! : frame + 1;
      if (frames.get(frame)?.points) throw new InputError(`It lists frame ${frame} twice.`);
      frames.set(frame, { points, pose: points ? poseOf(fit, i, plus) : {} });
    }
    return { plus, frames };
  });
}

/** A file of `AU_OCC`, by frame number: 1 for a unit that is present, 0 if absent, nothing if unknown. */
export function readActionUnits(path: string): Map<number, Metadata> {
  const frames = new Map<number, Metadata>();
  readRows(path, UNIT_NAMES, ({ columns }) => {
    const units = columns.slice(1).map((name) => Number(/^(?:AU)?\s*(\d+)$/i.exec(name)?.[1]));
    const coded = units.filter((unit) => !Number.isNaN(unit));
    if (coded.includes(0) || new Set(coded).size < Math.max(1, coded.length)) {
      throw new InputError('Its first row does not list action units.');
    }
    return (row) => {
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
    };
  });
  return frames;
}
