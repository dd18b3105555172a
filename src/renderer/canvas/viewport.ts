import { clamp } from '../../core/numbers.ts';
import { boxCentre, type Box, type Point } from '../../core/shapes/shape.ts';

export interface Size {
  width: number;
  height: number;
  /** Of a picture whose pixels are not square: their width over their height. */
  pixelAspect?: number;
}

/** Takes image coordinates to the screen's: screen = image × scale + (x, y), with x stretched by `aspect` first. */
export interface Viewport extends Point {
  scale: number;
  aspect: number;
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
export function fitView(box: Box, screen: Size, fill = 1, aspect = 1): Viewport {
  const scale = clampScale(
    fill * Math.min(screen.width / (aspect * box.width || 1), screen.height / (box.height || 1)),
  );
  return viewWith({ scale, aspect }, boxCentre(box), { x: screen.width / 2, y: screen.height / 2 });
}

/** The view at this zoom that shows a point of the image at a point of the screen. */
export function viewWith(
  { scale, aspect }: Omit<Viewport, keyof Point>,
  inImage: Point,
  onScreen: Point,
): Viewport {
  return { scale, aspect, x: onScreen.x - inImage.x * scale * aspect, y: onScreen.y - inImage.y * scale };
}

/** As Konva's attributes. */
export function stageAttributes({
  scale,
  aspect,
  x,
  y,
}: Viewport): Record<'x' | 'y' | 'scaleX' | 'scaleY', number> {
  return { x, y, scaleX: scale * aspect, scaleY: scale };
}

export function drawThrough(context: CanvasRenderingContext2D, { scale, aspect, x, y }: Viewport): void {
  context.setTransform(scale * aspect, 0, 0, scale, x, y);
}

/** How much the context stretches x, which marks must undo to stay round. */
export function aspectOf(context: CanvasRenderingContext2D): number {
  const { a, d } = context.getTransform();
  return a / d;
}

/** Circles on the screen, with a radius in the image's height. */
export function circles(
  context: CanvasRenderingContext2D,
  centres: readonly Point[],
  radius: number,
): Path2D {
  const path = new Path2D();
  const across = radius / aspectOf(context);
  for (const { x, y } of centres) {
    path.moveTo(x + across, y);
    path.ellipse(x, y, across, radius, 0, 0, 2 * Math.PI);
  }
  return path;
}

export function framedView(
  framing: Framing,
  picture: Size | undefined,
  faces: readonly Box[],
  screen: Size,
): Viewport {
  if (framing === 'faces' && faces.length > 0)
    return fitView(union(faces), screen, 0.74, picture?.pixelAspect);
  // The faces count too, so that a point outside the picture can be reached.
  return fitView(union([pictureBox(picture ?? screen), ...faces]), screen, 0.96, picture?.pixelAspect);
}

export function toImage(view: Viewport, onScreen: Point): Point {
  return { x: (onScreen.x - view.x) / (view.scale * view.aspect), y: (onScreen.y - view.y) / view.scale };
}

/** What is under `anchor`, a point of the screen, stays there. */
export function zoomView(view: Viewport, anchor: Point, factor: number): Viewport {
  return viewWith({ ...view, scale: clampScale(view.scale * factor) }, toImage(view, anchor), anchor);
}

export function wheelZoom(view: Viewport, anchor: Point, deltaY: number): Viewport {
  return zoomView(view, anchor, Math.exp(-deltaY * WHEEL_ZOOM));
}

/** What was under `from`, a point of the screen, comes under `to`. */
export function panView(view: Viewport, from: Point, to: Point): Viewport {
  return { ...view, x: view.x + to.x - from.x, y: view.y + to.y - from.y };
}

export function pointerIn(
  element: Element,
  { clientX, clientY }: { clientX: number; clientY: number },
): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
