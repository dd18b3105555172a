import { rotate, rotationOf } from '../../core/head-geometry/angles.ts';
import type { HeadPose } from '../../core/records/frame.ts';
import { boxCentre, boxSize, type Box } from '../../core/shapes/shape.ts';

/** The axes point across the face, up it, and out of its nose. The last is drawn on top. */
const AXES = [
  { colour: '#ff922b', direction: [0.45, 0, 0] },
  { colour: '#ffe066', direction: [0, -0.45, 0] },
  { colour: '#4dabf7', direction: [0, 0, -0.8] },
] as const;

export function drawPoseAxes(context: CanvasRenderingContext2D, pose: HeadPose, box: Box<'screen'>): void {
  const rotation = rotationOf(pose);
  const { x, y } = boxCentre(box);
  context.lineCap = 'round';
  for (const { colour, direction } of AXES) {
    const [across, down] = rotate(rotation, direction[0], direction[1], direction[2]);
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + across * boxSize(box), y + down * boxSize(box));
    for (const [style, width] of [
      ['#000a', 4.5],
      [colour, 2.5],
    ] as const) {
      context.strokeStyle = style;
      context.lineWidth = width;
      context.stroke();
    }
  }
}
