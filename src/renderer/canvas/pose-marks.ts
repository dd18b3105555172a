import { poseOfShape } from '../../core/head-geometry/pose-from-landmarks.ts';
import { boxesOfSameFace } from '../../core/measures/interface/measured-face.ts';
import { trianglesOf } from '../../core/models/aam/mesh.ts';
import { canEstimateYaw } from '../../core/models/interface/yaw-range.ts';
import type { HeadPose, Landmarks } from '../../core/records/frame.ts';
import { transformBox } from '../../core/shapes/affine.ts';
import { withSquarePixels } from '../../core/shapes/pixel-aspect.ts';
import { findScheme } from '../../core/shapes/schemes.ts';
import { boundingBox, pointAt, presentPoints, type Box } from '../../core/shapes/shape.ts';
import { drawPoseAxes } from './overlay.ts';
import { faceOnScreen, toScreen, type Viewport } from './viewport.ts';

export interface PoseView {
  mesh: boolean;
  axes: boolean;
}

export const POSE_SWITCHES = {
  mesh: { label: 'Mesh', key: 'Shift+Y' },
  axes: { label: 'Pose axes', key: 'Y' },
} as const;

export interface Head {
  pose: HeadPose;
  box: Box;
}

/** The pose that a face's points give, if its scheme has the depth to tell one. */
export function headOfPoints(landmarks: Landmarks | undefined, pixelAspect: unknown): Head | undefined {
  const scheme = landmarks && findScheme(landmarks.scheme);
  const pose =
    scheme && canEstimateYaw(scheme) && poseOfShape(withSquarePixels(landmarks.points, pixelAspect), scheme);
  return pose ? { pose, box: boundingBox(landmarks.points) } : undefined;
}

function drawMesh(context: CanvasRenderingContext2D, { points, hidden = [] }: Landmarks<'screen'>): void {
  if (presentPoints(points).filter((point) => !hidden.includes(point)).length < 3) return;
  context.beginPath();
  for (const triangle of trianglesOf(points, hidden)) {
    triangle.forEach((corner, i) => {
      const { x, y } = pointAt(points, corner);
      if (i === 0) context.moveTo(x, y);
      else context.lineTo(x, y);
    });
    context.closePath();
  }
  context.stroke();
}

/** A head gets one set of axes: those of its first estimate, or else those of the first of its faces. */
export function drawPoseMarks(
  context: CanvasRenderingContext2D,
  { mesh, axes }: PoseView,
  view: Viewport,
  faces: readonly { landmarks?: Landmarks<'stored'>; colour: string }[],
  estimated: readonly Head[] = [],
): void {
  context.save();
  context.lineWidth = 0.8;
  context.lineJoin = 'round';
  context.globalAlpha = 0.7;
  for (const face of mesh ? faces : []) {
    const { landmarks } = faceOnScreen(view, face);
    context.strokeStyle = face.colour;
    if (landmarks) drawMesh(context, landmarks);
  }
  context.globalAlpha = 1;
  const drawn: Head[] = [];
  for (const head of axes
    ? [...estimated, ...faces.map(({ landmarks }) => headOfPoints(landmarks, view.aspect))]
    : []) {
    if (!head || drawn.some(({ box }) => boxesOfSameFace(box, head.box))) continue;
    drawPoseAxes(context, head.pose, transformBox(toScreen(view), head.box));
    drawn.push(head);
  }
  context.restore();
}
