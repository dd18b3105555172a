import type { HeadPose, Landmarks } from '../../core/records/frame.ts';
import { byAxis, pointColumns } from '../exporters/csv.ts';
import { formatRow } from '../table.ts';

/** Writes the header of our OpenFace-style CSV, with the true angles. */
export function renderedHeader(pointCount: number): string {
  const details = ['file', 'subject', 'true_yaw', 'true_pitch', 'true_roll', 'scheme', 'hidden'];
  return formatRow([...details, ...pointColumns(pointCount)]);
}

/** Points are written to a hundredth of a pixel. */
export function renderedRow(
  file: string,
  subject: string,
  { yaw, pitch, roll }: HeadPose,
  { scheme, points, hidden }: Required<Landmarks>,
): string {
  const cells = byAxis(points.length / 2, (point, axis) => Math.round(100 * points[2 * point + axis]!) / 100);
  return formatRow([file, subject, yaw, pitch, roll, scheme, hidden.join(' '), ...cells]);
}
