import { clamp } from '../../core/numbers.ts';
import type { Face, Landmarks } from '../../core/records/frame.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  distance,
  hasPoint,
  pointAt,
  presentPoints,
  selectPoints,
  type Box,
  type Point,
  type Space,
} from '../../core/shapes/shape.ts';
import { overlayBox } from '../canvas/overlay.ts';

/** These sizes are in screen pixels. */
const POINT_TOLERANCE = 9;
const LINE_TOLERANCE = 4;
const MARGIN = 14;
const ROTATION_HANDLE_OFFSET = 22;

/** The box around several selected points, with corners that scale them and a handle that rotates them. */
interface Handles {
  box: Box<'screen'>;
  corners: Point<'screen'>[];
  rotation: Point<'screen'>;
}

/** What the pointer is over. */
export type Target =
  | { kind: 'point' | 'part' | 'face'; face: number; points: readonly number[] }
  | { kind: 'move' | 'scale' | 'rotate' };

export function contains<S extends Space>(box: Box<S>, { x, y }: Point<NoInfer<S>>): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

export function boxBetween(a: Point<'stored'>, b: Point<'stored'>): Box<'stored'> {
  return boundingBox(Float64Array.of(a.x, a.y, b.x, b.y));
}

export function boxOfPoints<S extends Space>({ points }: Landmarks<S>, indices: readonly number[]): Box<S> {
  return boundingBox(selectPoints(points, indices));
}

export function handlesOf(
  landmarks: Landmarks<'screen'> | undefined,
  selected: readonly number[],
): Handles | undefined {
  const placed = selected.filter((index) => landmarks && hasPoint(landmarks.points, index));
  if (!landmarks || placed.length < 2) return undefined;
  const { x, y, width, height } = boxOfPoints(landmarks, placed);

  const [left, top, right, bottom] = [x - MARGIN, y - MARGIN, x + width + MARGIN, y + height + MARGIN];
  return {
    box: { x: left, y: top, width: right - left, height: bottom - top },
    corners: [left, right].flatMap((side) => [top, bottom].map((end) => ({ x: side, y: end }))),
    rotation: { x: x + width / 2, y: top - ROTATION_HANDLE_OFFSET },
  };
}

function distanceToSegment(at: Point<'screen'>, a: Point<'screen'>, b: Point<'screen'>): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const t = clamp(((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
  return distance(at, { x: a.x + t * dx, y: a.y + t * dy });
}

/** Points come before handles, those before lines, and those before the inside of another face. */
export function targetAt(
  faces: readonly Face<'screen'>[],
  { active, selected }: { active: number; selected: readonly number[] },
  at: Point<'screen'>,
): Target | undefined {
  const handles = handlesOf(faces[active]?.landmarks, selected);
  let target: Target | undefined;
  let least = POINT_TOLERANCE;
  const offer = (gap: number, offered: Target): void => {
    if (gap < least) [least, target] = [gap, offered];
  };
  faces.forEach(({ landmarks }, face) => {
    for (const index of landmarks ? presentPoints(landmarks.points) : []) {
      offer(distance(at, pointAt(landmarks!.points, index)), { kind: 'point', face, points: [index] });
    }
  });
  if (handles) {
    for (const corner of handles.corners) offer(distance(at, corner), { kind: 'scale' });
    offer(distance(at, handles.rotation), { kind: 'rotate' });
    if (!target && contains(handles.box, at)) return { kind: 'move' };
  }
  if (target) return target;

  least = LINE_TOLERANCE;
  faces.forEach(({ landmarks }, face) => {
    for (const { points, closed } of (landmarks && findScheme(landmarks.scheme)?.parts) ?? []) {
      const corners = points.map((index) => pointAt(landmarks!.points, index));
      for (let i = closed ? 0 : 1; i < corners.length; i++) {
        offer(distanceToSegment(at, corners.at(i - 1)!, corners[i]!), { kind: 'part', face, points });
      }
    }
  });
  if (target) return target;
  const face = faces.findIndex((one, i) => {
    const box = overlayBox(one);
    return i !== active && box && contains(box, at);
  });
  return face < 0 ? undefined : { kind: 'face', face, points: [] };
}
