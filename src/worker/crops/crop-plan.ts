import type { Face, Landmarks } from '../../core/records/frame.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { boundingBox, boxCentre, distance, hasPoint, pointAt, type Point } from '../../core/shapes/shape.ts';

/** Shares of a face crop's side. */
const EYE_SPACING = 0.3;
const EYE_HEIGHT = 0.4;
const BOX_SIDE = 0.7;
/** On a frontal face, the eyes' spacing over their distance from the mouth. */
const SPACING_PER_MOUTH_DISTANCE = 0.9;
/** The share of an eye crop's width that lies between the eye's corners. */
const EYE_WIDTH = 2 / 3;
const EYE_ASPECT = 36 / 60;

/** The crop's pixel (u, v) is at x = a u - b v + x0, y = b u + a v + y0 in the source. */
export interface CropPlan {
  part: 'face' | 'left-eye' | 'right-eye';
  alignedBy: 'eyes' | 'box';
  width: number;
  height: number;
  a: number;
  b: number;
  x0: number;
  y0: number;
}

type Pair = [Point, Point];

function midpoint([from, to]: Pair): Point {
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
}

function angleOf([from, to]: Pair): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** Each pair runs from the image's left to its right, and is absent unless both its points are placed. */
function cornersOf(landmarks: Landmarks | undefined): { leftEye?: Pair; rightEye?: Pair; mouth?: Pair } {
  if (!landmarks) return {};
  const { eyeCorners, mouthCorners } = schemeById(landmarks.scheme);
  const pair = (indices: readonly number[] | undefined): Pair | undefined =>
    indices?.every((index) => hasPoint(landmarks.points, index))
      ? (indices.map((index) => pointAt(landmarks.points, index)) as Pair)
      : undefined;
  return {
    leftEye: pair(eyeCorners?.slice(0, 2)),
    rightEye: pair(eyeCorners?.slice(2)),
    mouth: pair(mouthCorners),
  };
}

interface Framing {
  anchor: Point;
  /** How far down the crop the anchor lies, as a share; it is centred from side to side. */
  anchorHeight: number;
  angle: number;
  /** The crop's width in source pixels. */
  span: number;
}

/** Empty if the framing has no extent. */
function plan(crop: Pick<CropPlan, 'part' | 'alignedBy' | 'width' | 'height'>, framing: Framing): CropPlan[] {
  if (!(framing.span > 0 && framing.span < Infinity)) return [];
  const a = (framing.span / crop.width) * Math.cos(framing.angle);
  const b = (framing.span / crop.width) * Math.sin(framing.angle);
  const u = crop.width / 2 - 0.5;
  const v = crop.height * framing.anchorHeight - 0.5;
  return [{ ...crop, a, b, x0: framing.anchor.x - (a * u - b * v), y0: framing.anchor.y - (b * u + a * v) }];
}

/** Levels the eyes. A face without both, such as a profile, is cut out upright around its points or box. */
export function planFace({ landmarks, box }: Face, side: number): CropPlan[] {
  const crop = { part: 'face', width: side, height: side } as const;
  const { leftEye, rightEye, mouth } = cornersOf(landmarks);
  if (leftEye && rightEye) {
    const eyes: Pair = [midpoint(leftEye), midpoint(rightEye)];
    const anchor = midpoint(eyes);
    // The eyes draw together as a head turns; their distance from the mouth does not.
    const byMouth = mouth ? SPACING_PER_MOUTH_DISTANCE * distance(anchor, midpoint(mouth)) : 0;
    const span = Math.max(distance(...eyes), byMouth) / EYE_SPACING;
    return plan(
      { ...crop, alignedBy: 'eyes' },
      { anchor, anchorHeight: EYE_HEIGHT, angle: angleOf(eyes), span },
    );
  }
  const around = box ?? (landmarks && boundingBox(landmarks.points));
  if (!around) return [];
  const span = Math.max(around.width, around.height) / BOX_SIDE;
  return plan(
    { ...crop, alignedBy: 'box' },
    { anchor: boxCentre(around), anchorHeight: 0.5, angle: 0, span },
  );
}

/** Puts each eye's corners at the same two places. */
export function planEyes({ landmarks }: Face, width: number): CropPlan[] {
  const { leftEye, rightEye } = cornersOf(landmarks);
  const eye = (part: CropPlan['part'], corners: Pair | undefined): CropPlan[] => {
    if (!corners) return [];
    const span = distance(...corners) / EYE_WIDTH;
    return plan(
      { part, alignedBy: 'eyes', width, height: Math.round(width * EYE_ASPECT) },
      { anchor: midpoint(corners), anchorHeight: 0.5, angle: angleOf(corners), span },
    );
  };
  return [...eye('left-eye', leftEye), ...eye('right-eye', rightEye)];
}
