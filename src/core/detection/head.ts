import type { HeadPose } from '../records/frame.ts';
import { scaleOf, type Affine } from '../shapes/affine.ts';
import type { Box } from '../shapes/shape.ts';
import type { WindowNetworkData } from './window-network.ts';

/** The networks that find a head from any side, and tell its pose. */
export interface HeadModel {
  /** Proposes windows. */
  scanner: WindowNetworkData;
  /** Gives the log odds of a face, the move onto it (x, y, log scale, angle), and its yaw in radians. */
  examiner: WindowNetworkData;
  /** Gives the log odds of a face again, more sharply, as it only sees frames that have settled. */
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
  frame: Affine;
  /** The log odds that it is a face. */
  score: number;
}

/** Before it is turned by the frame's angle. */
export function headBox({ frame }: Pick<Head, 'frame'>): Box {
  const size = scaleOf(frame);
  return { x: frame.x - size / 2, y: frame.y - size / 2, width: size, height: size };
}
