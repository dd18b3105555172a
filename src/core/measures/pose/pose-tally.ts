import { POSE_CLASSES, poseClass } from '../../head-geometry/angles.ts';
import { sum } from '../../numbers.ts';
import type { HeadPose } from '../../records/frame.ts';
import type { Angle } from './measure.ts';

/** The class index after the last class, for a frame in which no head was found. */
export const MISSED: number = POSE_CLASSES.length;

/** Fewer angles than this, or a weaker correlation, say nothing of a dataset's signs. */
const SIGN_EVIDENCE = { count: 10, correlation: -0.5 };

export interface AngleScore {
  /** Heads that were found, and whose true angle is known. */
  count: number;
  /** The mean absolute error, in degrees. */
  error: number | null;
  /** The estimates fall as the true angle rises, so the dataset's sign may be the other one. */
  opposed: boolean;
}

export interface PoseScores {
  /** Frames in each estimated class, then those missed. */
  estimated: number[];
  /** A row for each true class, laid out as `estimated`. */
  confusion: number[][];
  /** The share of each true class that was got right. A missed head is wrong. */
  success: (number | null)[];
  /** Over the true classes that occur, each counting the same. */
  meanSuccess: number | null;
  /** Over the frames. */
  accuracy: number | null;
  angles: Record<Angle, AngleScore>;
}

export function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

class AngleTally {
  private count = 0;
  private error = 0;
  private readonly sums = { x: 0, y: 0, xx: 0, yy: 0, xy: 0 };

  add(x: number, y: number): void {
    if (Number.isNaN(x + y)) return;
    const { sums } = this;
    const gap = Math.abs(x - y) % 360;
    this.count++;
    this.error += Math.min(gap, 360 - gap);
    sums.x += x;
    sums.y += y;
    sums.xx += x * x;
    sums.yy += y * y;
    sums.xy += x * y;
  }

  get score(): AngleScore {
    const { count } = this;
    const { x, y, xx, yy, xy } = this.sums;
    // A square degree is added to each variance, so that an angle which never changes correlates with nothing.
    const scatter = (sum: number, squares: number): number => squares - (sum * sum) / count + count;
    const correlation = (xy - (x * y) / count) / Math.sqrt(scatter(x, xx) * scatter(y, yy));
    const opposed = count >= SIGN_EVIDENCE.count && correlation < SIGN_EVIDENCE.correlation;
    return { count, error: share(this.error, count), opposed };
  }
}

/** One method's estimates against true angles. An angle that is not known is NaN. */
export class PoseTally {
  private readonly estimated = Array.from({ length: MISSED + 1 }, () => 0);
  private readonly confusion = POSE_CLASSES.map(() => [...this.estimated]);
  private readonly angles = { yaw: new AngleTally(), pitch: new AngleTally(), roll: new AngleTally() };

  /** `classIndex` is the estimated class's index in `POSE_CLASSES`, or `MISSED`. */
  add(truth: HeadPose, estimate: HeadPose, classIndex: number): void {
    this.estimated[classIndex]!++;
    if (!Number.isNaN(truth.yaw)) this.confusion[POSE_CLASSES.indexOf(poseClass(truth.yaw))]![classIndex]!++;
    this.angles.yaw.add(truth.yaw, estimate.yaw);
    this.angles.pitch.add(truth.pitch, estimate.pitch);
    this.angles.roll.add(truth.roll, estimate.roll);
  }

  get scores(): PoseScores {
    const { estimated, confusion } = this;
    const { yaw, pitch, roll } = this.angles;
    const success = confusion.map((row, i) => share(row[i]!, sum(row)));
    const occurring = success.filter((value) => value !== null);
    return {
      estimated,
      confusion,
      success,
      meanSuccess: share(sum(occurring), occurring.length),
      accuracy: share(sum(confusion.map((row, i) => row[i]!)), sum(confusion.flat())),
      angles: { yaw: yaw.score, pitch: pitch.score, roll: roll.score },
    };
  }
}
