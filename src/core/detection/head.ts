import type { HeadPose } from '../records/frame.ts';
import { scaleOf, similarity, type Affine } from '../shapes/affine.ts';
import { boundingBox, boxCentre, type Box, type Shape } from '../shapes/shape.ts';
import type { WindowNetworkData } from './window-network.ts';

/** The networks that detect a head from any side and estimate its pose. */
export interface HeadModel {
  /** Proposes windows. */
  proposal: WindowNetworkData;
  /** Gives the log odds of a face, the move onto it (x, y, log scale, angle), and its yaw in radians. */
  refinement: WindowNetworkData;
  /** Gives more accurate log odds of a face, since it only sees refined frames. */
  verification: WindowNetworkData;
  /** Gives yaw, pitch and the roll within the window, in radians. */
  pose: WindowNetworkData;
  terms: string;
}

export interface Head extends Pick<HeadPose, 'yaw'> {
  /**
   * A similarity from a unit box about the origin to the image. On a frontal face it is the box that
   * Viola-Jones draws; on a profile it is as large, and centred below the eye.
   */
  frame: Affine<'canonical', 'image'>;
  /** The log odds that it is a face. */
  score: number;
}

/** In log odds. A weak head counts only if it is the picture's best. A certain one suppresses nearby proposals. */
export const SCORE = { weak: 1, confident: 5, certain: 9 };

/** The box is upright: it ignores the angle of the frame. */
export function headBox({ frame }: Pick<Head, 'frame'>): Box<'image'> {
  const size = scaleOf(frame);
  return { x: frame.x - size / 2, y: frame.y - size / 2, width: size, height: size };
}

/** A head's frame is about this much larger than its landmarks. */
const HEAD_SIZE = 1.25;

/** Near enough to the head that has these landmarks for the head finder to settle on it. */
export function headFrameAround(shape: Shape): Affine {
  const box = boundingBox(shape);
  return similarity(HEAD_SIZE * Math.max(box.width, box.height), 0, boxCentre(box));
}
