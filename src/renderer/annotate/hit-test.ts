import { clamp } from '../../core/numbers.ts';
import type { Face, Landmarks } from '../../core/records/frame.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  distance,
  pointAt,
  presentPoints,
  selectPoints,
  type Box,
  type Point,
} from '../../core/shapes/shape.ts';
import { overlayBox } from '../canvas/overlay.ts';

/** In screen pixels. */
const POINT_TOLERANCE = 9;
const LINE_TOLERANCE = 4;
const FRAME_MARGIN = 14;
const ROTATION_HANDLE_OFFSET = 22;

/** The frame around several selected points, with corners that scale them and a knob that turns them. */
export interface Handles {
  box: Box;
  corners: Point[];
  rotation: Point;
}

/** What a press would take hold of. */
export type Target =
  | { kind: 'point' | 'part' | 'face'; face: number; points: readonly number[] }
  | { kind: 'move' | 'scale' | 'turn' };

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

export function boxBetween(a: Point, b: Point): Box {
  return boundingBox(Float64Array.of(a.x, a.y, b.x, b.y));
}

export function boxOfPoints({ points }: Landmarks, indices: readonly number[]): Box {
  return boundingBox(selectPoints(points, indices));
}

export function handlesOf(
  landmarks: Landmarks | undefined,
  placed: readonly number[],
  scale: number,
): Handles | undefined {
  if (!landmarks || placed.length < 2) return undefined;
  const { x, y, width, height } = boxOfPoints(landmarks, placed);
  const margin = FRAME_MARGIN / scale;
  const [left, top, right, bottom] = [x - margin, y - margin, x + width + margin, y + height + margin];
  return {
    box: { x: left, y: top, width: right - left, height: bottom - top },
    corners: [left, right].flatMap((side) => [top, bottom].map((end) => ({ x: side, y: end }))),
    rotation: { x: x + width / 2, y: top - ROTATION_HANDLE_OFFSET / scale },
  };
}

function distanceToSegment(at: Point, a: Point, b: Point): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const t = clamp(((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
  return distance(at, { x: a.x + t * dx, y: a.y + t * dy });
}

/** Points come before handles, those before lines, and those before the inside of another face. */
export function targetAt(
  faces: readonly Face[],
  active: number,
  handles: Handles | undefined,
  at: Point,
  scale: number,
): Target | undefined {
  let target: Target | undefined;
  let least = POINT_TOLERANCE / scale;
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
    offer(distance(at, handles.rotation), { kind: 'turn' });
    if (!target && contains(handles.box, at)) return { kind: 'move' };
  }
  if (target) return target;

  least = LINE_TOLERANCE / scale;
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
