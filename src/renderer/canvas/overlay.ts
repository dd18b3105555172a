import type { Face, HeadPose } from '../../core/records/frame.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  hasPoint,
  pointAt,
  presentPoints,
  type Box,
  type Shape,
} from '../../core/shapes/shape.ts';
import { markerOutline, type MarkerStyle } from '../../core/report/markers.ts';
import { drawPoseAxes } from './pose-axes.ts';
import { aspectOf, circles } from './viewport.ts';

/** One face as it is drawn over a picture. */
export interface Overlay extends Face {
  key: string;
  style: MarkerStyle;
  /** Points to ring, except in a thumbnail. */
  flagged?: readonly number[];
  /** Drawn in its box. */
  axes?: { pose: HeadPose; box: Box };
}

/** Sizes in pixels of the screen. */
export interface Pen {
  /** Screen pixels in one of the image's. */
  scale: number;
  radius: number;
  lineWidth: number;
  /** A dark edge keeps markers clear on skin of any tone. */
  outlined: boolean;
}

export function overlayBox({ landmarks, box }: Face): Box | undefined {
  return landmarks && presentPoints(landmarks.points).length > 0 ? boundingBox(landmarks.points) : box;
}

function partLines(points: Shape, scheme: string): Path2D {
  const lines = new Path2D();
  for (const part of findScheme(scheme)?.parts ?? []) {
    let drawing = false;
    for (const index of part.closed ? [...part.points, part.points[0]!] : part.points) {
      const { x, y } = pointAt(points, index);
      if (drawing) lines.lineTo(x, y);
      else lines.moveTo(x, y);
      drawing = hasPoint(points, index);
    }
  }
  return lines;
}

export const FLAG_COLOUR = '#ff4d4d';

function ring(context: CanvasRenderingContext2D, points: Shape, indices: readonly number[], pen: Pen): void {
  const centres = indices.map((index) => pointAt(points, index));
  const rings = circles(context, centres, (2.2 * pen.radius) / pen.scale);
  context.lineWidth = (pen.lineWidth + 2) / pen.scale;
  context.stroke(rings);
  context.strokeStyle = FLAG_COLOUR;
  context.lineWidth = (pen.lineWidth + 0.6) / pen.scale;
  context.stroke(rings);
}

/** `context` is in image coordinates. Hidden points are hollow. */
export function drawOverlay(context: CanvasRenderingContext2D, overlay: Overlay, pen: Pen): void {
  const { landmarks, box, style } = overlay;
  context.save();
  context.strokeStyle = context.fillStyle = style.colour;
  context.lineWidth = pen.lineWidth / pen.scale;
  context.lineJoin = 'round';
  if (landmarks) {
    context.globalAlpha = 0.65;
    context.stroke(partLines(landmarks.points, landmarks.scheme));
    context.globalAlpha = 1;
    const marker = new Path2D(markerOutline(style.marker));
    const [solid, hollow] = [new Path2D(), new Path2D()];
    const size = pen.radius / pen.scale;
    const across = size / aspectOf(context);
    for (const index of presentPoints(landmarks.points)) {
      const { x, y } = pointAt(landmarks.points, index);
      (landmarks.hidden?.includes(index) ? hollow : solid).addPath(marker, {
        a: across,
        d: size,
        e: x,
        f: y,
      });
    }
    context.stroke(hollow);
    context.strokeStyle = '#000a';
    context.lineWidth = 1.5 / pen.scale;
    if (pen.outlined) context.stroke(solid);
    context.fill(solid);
    if (pen.outlined && overlay.flagged?.length) ring(context, landmarks.points, overlay.flagged, pen);
  } else if (box) context.strokeRect(box.x, box.y, box.width, box.height);
  if (overlay.axes) drawPoseAxes(context, overlay.axes.pose, overlay.axes.box, pen.scale);
  context.restore();
}
