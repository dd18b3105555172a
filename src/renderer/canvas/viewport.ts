import { clamp } from '../../core/numbers.ts';
import type { Face } from '../../core/records/frame.ts';
import {
  invert,
  transformBox,
  transformPoint,
  transformShape,
  type Affine,
} from '../../core/shapes/affine.ts';
import { boundingBox, boxCentre, type Box, type Point } from '../../core/shapes/shape.ts';

export interface Size {
  width: number;
  height: number;
  /** The width of a picture's stored pixels over their height, if they are not square. */
  pixelAspect?: number;
}

/** The zoom and pan of a canvas. A stored pixel is `scale` screen pixels high, and `aspect` times as wide. */
export interface Viewport {
  scale: number;
  aspect: number;
  /** Where the stored point (0, 0) is shown. */
  origin: Point<'screen'>;
}

export type Framing = 'faces' | 'picture';

export const ZOOM_STEP = 1.4;
const WHEEL_ZOOM = 0.0015;
const MIN_SCALE = 0.01;
const MAX_SCALE = 64;

export function toScreen({ scale, aspect, origin }: Viewport): Affine<'stored', 'screen'> {
  return { xx: scale * aspect, xy: 0, x: origin.x, yx: 0, yy: scale, y: origin.y };
}

export function fromScreen(view: Viewport, point: Point<'screen'>): Point<'stored'> {
  return transformPoint(invert(toScreen(view)), point);
}

/** Drawing and hit testing use this, so that lines and tolerances depend on neither zoom nor pixel aspect. */
export function faceOnScreen(view: Viewport, { landmarks, box }: Face<'stored'>): Face<'screen'> {
  const map = toScreen(view);
  return {
    landmarks: landmarks && { ...landmarks, points: transformShape(map, landmarks.points) },
    box: box && transformBox(map, box),
  };
}

/** Landmarks count from the centre of the top-left pixel, so the picture starts half a pixel earlier. */
export function pictureBox({ width, height }: Size): Box<'stored'> {
  return { x: -0.5, y: -0.5, width, height };
}

export function screenCentre({ width, height }: Size): Point<'screen'> {
  return { x: width / 2, y: height / 2 };
}

export function union(boxes: readonly Box<'stored'>[]): Box<'stored'> {
  const corners = boxes.flatMap(({ x, y, width, height }) => [x, y, x + width, y + height]);
  return boundingBox(Float64Array.from(corners));
}

/** The viewport at this zoom that shows `point` at `onScreen`. */
export function viewWith(
  { scale: wanted, aspect }: Omit<Viewport, 'origin'>,
  point: Point<'stored'>,
  onScreen: Point<'screen'>,
): Viewport {
  const scale = clamp(wanted, MIN_SCALE, MAX_SCALE);
  return {
    scale,
    aspect,
    origin: { x: onScreen.x - point.x * scale * aspect, y: onScreen.y - point.y * scale },
  };
}

/** Centres `box`, so that it takes the share `fill` of the screen's tighter side. */
export function fitView(box: Box<'stored'>, screen: Size, fill = 1, aspect = 1): Viewport {
  const scale = fill * Math.min(screen.width / (aspect * box.width || 1), screen.height / (box.height || 1));
  return viewWith({ scale, aspect }, boxCentre(box), screenCentre(screen));
}

export function framedView(
  framing: Framing,
  picture: Size | undefined,
  faces: readonly Box<'stored'>[],
  screen: Size,
): Viewport {
  if (framing === 'faces' && faces.length > 0)
    return fitView(union(faces), screen, 0.74, picture?.pixelAspect);
  // The faces count too, so that a point outside the picture can be reached.
  return fitView(union([pictureBox(picture ?? screen), ...faces]), screen, 0.96, picture?.pixelAspect);
}

/** Whatever is under `anchor` stays there. */
export function zoomView(view: Viewport, anchor: Point<'screen'>, factor: number): Viewport {
  return viewWith({ ...view, scale: view.scale * factor }, fromScreen(view, anchor), anchor);
}

export function wheelZoom(view: Viewport, anchor: Point<'screen'>, deltaY: number): Viewport {
  return zoomView(view, anchor, Math.exp(-deltaY * WHEEL_ZOOM));
}

/** Whatever was under `from` comes under `to`. */
export function panView(view: Viewport, from: Point<'screen'>, to: Point<'screen'>): Viewport {
  return viewWith(view, fromScreen(view, from), to);
}

export function stageAttributes({
  scale,
  aspect,
  origin,
}: Viewport): Record<'x' | 'y' | 'scaleX' | 'scaleY', number> {
  return { x: origin.x, y: origin.y, scaleX: scale * aspect, scaleY: scale };
}

export function pointerIn(element: Element, event: { clientX: number; clientY: number }): Point<'screen'> {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}
