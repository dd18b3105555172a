// Labels of turned heads often project the jaw's bone, whose far half lies behind the face. 300-W draws the face's
// outline there. This converts the first kind to the second by landmark marching (Zhu and others, 2015).
import { DEGREE } from '../../src/core/head-geometry/angles.ts';
import { project } from '../../src/core/head-geometry/rigid-fit.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { distance, pointAt, type Shape } from '../../src/core/shapes/shape.ts';
import { isFarJaw, MEAN_SOLID, placeSolid, POINTS } from '../profiles/shapes-3d.ts';

/** The depth of the cheeks' front in the mean head, in face units. */
const FRONT = -0.14;
/** In face units: how far a point's departure from the mean head carries over to the outline. */
const REACH = 0.3;
/** It stands out from the face, so it says little about the cheek behind it. */
const NOSE = span(28, 35);

export function withOutline(label: Shape): Shape {
  const fit = placeSolid(MEAN_SOLID, label);
  const { yaw } = fit.pose;
  const turn = Math.min(90, Math.abs(yaw)) * DEGREE;
  const far = POINTS.filter((point) => isFarJaw(point, yaw));
  const marched = MEAN_SOLID.slice();
  for (const point of far) {
    // At a jaw point's height the face is taken as half an ellipse, and the point moves to its tangent with the view.
    const [x, depth] = [marched[3 * point]!, marched[3 * point + 2]! - FRONT];
    const along = Math.atan2(depth * Math.sin(turn), Math.abs(x) * Math.cos(turn));
    marched[3 * point] = x * Math.cos(along);
    marched[3 * point + 2]! -= depth * Math.sin(along);
  }
  const rigid = project(marched, fit);
  const known = POINTS.filter((point) => !far.includes(point) && !NOSE.includes(point));
  const outline = label.slice();
  for (const point of far) {
    const gaps = known.map((other) => distance(pointAt(rigid, point), pointAt(rigid, other)) / fit.scale);
    const weights = gaps.map((gap) => Math.exp(-0.5 * (gap / REACH) ** 2));
    const total = weights.reduce((sum, weight) => sum + weight, 0.1);
    for (const axis of [0, 1]) {
      const departures = known.map(
        (other, i) => weights[i]! * (label[2 * other + axis]! - rigid[2 * other + axis]!),
      );
      outline[2 * point + axis] = rigid[2 * point + axis]! + departures.reduce((a, b) => a + b) / total;
    }
  }
  return outline;
}
