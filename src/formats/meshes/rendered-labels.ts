import type { HeadPose, Landmarks } from '../../core/records/frame.ts';
import { span } from '../../core/shapes/scheme.ts';
import { formatRow } from '../table.ts';

/** Writes the header of our OpenFace-style CSV, with the true angles. */
export function renderedHeader(pointCount: number): string {
  const columns = ['x', 'y'].flatMap((axis) => span(0, pointCount - 1).map((point) => `${axis}_${point}`));
  return formatRow([
    'file',
    'subject',
    'true_yaw',
    'true_pitch',
    'true_roll',
    'scheme',
    'hidden',
    ...columns,
  ]);
}

/** Points are written to a hundredth of a pixel. */
export function renderedRow(
  file: string,
  subject: string,
  { yaw, pitch, roll }: HeadPose,
  { scheme, points, hidden }: Required<Landmarks>,
): string {
  const along = (axis: number): number[] =>
    Array.from(
      points.filter((_, i) => i % 2 === axis),
      (value) => Math.round(100 * value) / 100,
    );
  return formatRow([file, subject, yaw, pitch, roll, scheme, hidden.join(' '), ...along(0), ...along(1)]);
}
