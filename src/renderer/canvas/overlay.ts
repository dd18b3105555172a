import type { Face } from '../../core/records/frame.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  hasPoint,
  pointAt,
  presentPoints,
  type Box,
  type Shape,
} from '../../core/shapes/shape.ts';
import { markerOutline, type Look } from './markers.ts';

/** One face as it is drawn over a picture. */
export interface Overlay extends Face {
  key: string;
  look: Look;
}

/** Sizes in pixels of the screen. */
export interface Pen {
  /** Screen pixels in one of the image's. */
  scale: number;
  radius: number;
  lineWidth: number;
  /** A dark edge keeps markers clear on skin of any tone. */
  edged: boolean;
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

/** `context` is in image coordinates. Hidden points are hollow. */
export function drawOverlay(context: CanvasRenderingContext2D, overlay: Overlay, pen: Pen): void {
  const { landmarks, box, look } = overlay;
  context.save();
  context.strokeStyle = context.fillStyle = look.colour;
  context.lineWidth = pen.lineWidth / pen.scale;
  context.lineJoin = 'round';
  if (landmarks) {
    context.globalAlpha = 0.65;
    context.stroke(partLines(landmarks.points, landmarks.scheme));
    context.globalAlpha = 1;
    const marker = new Path2D(markerOutline(look.marker));
    const [solid, hollow] = [new Path2D(), new Path2D()];
    const size = pen.radius / pen.scale;
    for (const index of presentPoints(landmarks.points)) {
      const { x, y } = pointAt(landmarks.points, index);
      (landmarks.hidden?.includes(index) ? hollow : solid).addPath(marker, { a: size, d: size, e: x, f: y });
    }
    context.stroke(hollow);
    context.strokeStyle = '#000a';
    context.lineWidth = 1.5 / pen.scale;
    if (pen.edged) context.stroke(solid);
    context.fill(solid);
  } else if (box) context.strokeRect(box.x, box.y, box.width, box.height);
  context.restore();
}
