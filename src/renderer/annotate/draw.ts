import type { Face, Landmarks } from '../../core/records/frame.ts';
import { pointTitle } from '../../core/shapes/point-names.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import { hasPoint, pointAt, presentPoints, type Box, type Point } from '../../core/shapes/shape.ts';
import type { Picture } from '../api/pictures.ts';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import { drawOverlay } from '../canvas/overlay.ts';
import { aspectOf, circles, pictureBox, PIXEL_SCALE } from '../canvas/viewport.ts';
import type { EditorState } from './editor.ts';
import type { Handles, Target } from './hit-test.ts';
import { applyAdjustment, type ImageAdjustment } from './image-adjustment.ts';

const PIN_COLOUR = '#ffc233';
const OTHER_FACE = { ...LABEL_STYLE, colour: '#b9c6d2' };
const EDGE = '#000b';

/** Every `context` here is in image coordinates, with `scale` screen pixels to one of the image's. */
type Context = CanvasRenderingContext2D;

export interface Scene extends EditorState {
  hover?: Target;
  handles?: Handles;
  box?: Box;
}

export function drawPicture(
  context: Context,
  picture: Picture,
  adjustment: ImageAdjustment,
  scale: number,
): void {
  const { x, y, width, height } = pictureBox(picture);
  context.imageSmoothingEnabled = scale < PIXEL_SCALE;
  context.drawImage(picture.bitmap, x, y, width, height);
  applyAdjustment(context, adjustment);
}

/** Light on dark, so that it shows on any picture. */
function outline(context: Context, path: Path2D, scale: number, colour = '#fff', width = 1.25): void {
  context.strokeStyle = EDGE;
  context.lineWidth = (width + 1.5) / scale;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width / scale;
  context.stroke(path);
}

function rectangle({ x, y, width, height }: Box): Path2D {
  const path = new Path2D();
  path.rect(x, y, width, height);
  return path;
}

function drawText(context: Context, text: string, { x, y }: Point, scale: number, size: number): void {
  context.save();
  context.transform(1 / (scale * aspectOf(context)), 0, 0, 1 / scale, x, y);
  context.font = `${size}px system-ui, sans-serif`;
  context.lineWidth = 3;
  context.lineJoin = 'round';
  context.strokeStyle = EDGE;
  context.fillStyle = '#fff';
  context.strokeText(text, size - 4, 4 - size);
  context.fillText(text, size - 4, 4 - size);
  context.restore();
}

function pointsAt({ points }: Landmarks, indices: readonly number[]): Point[] {
  return indices.filter((index) => hasPoint(points, index)).map((index) => pointAt(points, index));
}

export function drawFaces(context: Context, scene: Scene, scale: number): void {
  const pen = { scale, radius: 2.8, lineWidth: 1.4, outlined: true };
  for (const reference of scene.references) drawOverlay(context, reference, pen);
  scene.faces.forEach((face, index) => {
    const own = index === scene.active;
    const flagged = own ? scene.flagged?.filter((point) => !scene.pins.includes(point)) : undefined;
    drawOverlay(context, { ...face, key: '', style: own ? LABEL_STYLE : OTHER_FACE, flagged }, pen);
  });
  const landmarks = scene.faces[scene.active]?.landmarks;
  if (!landmarks) return;
  outline(context, circles(context, pointsAt(landmarks, scene.pins), 4.5 / scale), scale, PIN_COLOUR, 1.75);
  outline(context, circles(context, pointsAt(landmarks, scene.selected), 7 / scale), scale);
}

export function pointLabel(landmarks: Landmarks, index: number): string {
  const scheme = findScheme(landmarks.scheme);
  return scheme ? pointTitle(scheme, index) : `point ${index}`;
}

function drawHover(context: Context, faces: readonly Face[], hover: Target, scale: number): void {
  const landmarks = 'face' in hover && faces[hover.face]?.landmarks;
  if (!landmarks) return;
  const places = pointsAt(landmarks, hover.points);
  context.fillStyle = '#fff6';
  context.fill(circles(context, places, 7 / scale));
  if (hover.kind === 'point' && places[0])
    drawText(context, pointLabel(landmarks, hover.points[0]!), places[0], scale, 13);
}

/** What helps to edit, which the loupe leaves out. */
export function drawEditingAids(context: Context, scene: Scene, scale: number): void {
  const { faces, active, numbers, handles, hover, box } = scene;
  const points = faces[active]?.landmarks?.points;
  for (const index of numbers && points ? presentPoints(points) : []) {
    drawText(context, String(index), pointAt(points!, index), scale, 10);
  }
  if (handles) {
    const frame = rectangle(handles.box);
    frame.moveTo(handles.rotation.x, handles.rotation.y);
    frame.lineTo(handles.rotation.x, handles.box.y);
    outline(context, frame, scale, '#fffc', 0.75);
    const grips = circles(context, [...handles.corners, handles.rotation], 4 / scale);
    outline(context, grips, scale);
    context.fillStyle = '#fff';
    context.fill(grips);
  }
  if (box) outline(context, rectangle(box), scale);
  if (hover) drawHover(context, faces, hover, scale);
}
