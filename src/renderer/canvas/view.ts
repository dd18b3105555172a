import { clamp } from '../../core/numbers.ts';
import type { Box, Point } from '../../core/shapes/shape.ts';

export interface Size {
  width: number;
  height: number;
}

/** Takes image coordinates to the screen's: screen = image × scale + (x, y). */
export interface View extends Point {
  scale: number;
}

export type Framing = 'faces' | 'picture';

export const ZOOM_STEP = 1.4;
/** From here on the picture's own pixels are shown, as sharp squares. */
export const PIXEL_SCALE = 8;

const WHEEL_ZOOM = 0.0015;
const MIN_SCALE = 0.01;
const MAX_SCALE = 64;

function clampScale(scale: number): number {
  return clamp(scale, MIN_SCALE, MAX_SCALE);
}

/** Landmarks count from the centre of the top-left pixel, so the picture starts half a pixel earlier. */
export function pictureBox({ width, height }: Size): Box {
  return { x: -0.5, y: -0.5, width, height };
}

export function union(boxes: readonly Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Centres `box`, filling the share `fill` of the screen's tighter side. */
export function fitView(box: Box, screen: Size, fill = 1): View {
  const scale = clampScale(
    fill * Math.min(screen.width / (box.width || 1), screen.height / (box.height || 1)),
  );
  return {
    scale,
    x: screen.width / 2 - (box.x + box.width / 2) * scale,
    y: screen.height / 2 - (box.y + box.height / 2) * scale,
  };
}

export function framedView(
  framing: Framing,
  picture: Size | undefined,
  faces: readonly Box[],
  screen: Size,
): View {
  if (framing === 'faces' && faces.length > 0) return fitView(union(faces), screen, 0.74);
  // The faces count too, so that a point outside the picture can be reached.
  return fitView(union([pictureBox(picture ?? screen), ...faces]), screen, 0.96);
}

export function toImage(view: View, onScreen: Point): Point {
  return { x: (onScreen.x - view.x) / view.scale, y: (onScreen.y - view.y) / view.scale };
}

/** What is under `anchor`, a point of the screen, stays there. */
export function zoomView(view: View, anchor: Point, factor: number): View {
  const scale = clampScale(view.scale * factor);
  const fixed = toImage(view, anchor);
  return { scale, x: anchor.x - fixed.x * scale, y: anchor.y - fixed.y * scale };
}

export function wheelZoom(view: View, anchor: Point, deltaY: number): View {
  return zoomView(view, anchor, Math.exp(-deltaY * WHEEL_ZOOM));
}

/** What was under `from`, a point of the screen, comes under `to`. */
export function panView({ scale, x, y }: View, from: Point, to: Point): View {
  return { scale, x: x + to.x - from.x, y: y + to.y - from.y };
}

export function pointerIn(
  element: Element,
  { clientX, clientY }: { clientX: number; clientY: number },
): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
