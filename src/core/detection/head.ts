import type { HeadPose } from '../records/frame.ts';
import { scaleOf, type Affine } from '../shapes/affine.ts';
import type { Box } from '../shapes/shape.ts';
import type { WindowNetworkData } from './window-network.ts';

/** The networks that detect a head from any side and estimate its pose. */
export interface HeadModel {
  /** Proposes windows. */
  scanner: WindowNetworkData;
  /** Gives the log odds of a face, the move onto it (x, y, log scale, angle), and its yaw in radians. */
  examiner: WindowNetworkData;
  /** Gives more accurate log odds of a face, since it only sees refined frames. */
  verifier: WindowNetworkData;
  /** Gives yaw, pitch and the roll within the window, in radians. */
  poser: WindowNetworkData;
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

/** The box is upright: it ignores the angle of the frame. */
export function headBox({ frame }: Pick<Head, 'frame'>): Box<'image'> {
  const size = scaleOf(frame);
  return { x: frame.x - size / 2, y: frame.y - size / 2, width: size, height: size };
}
