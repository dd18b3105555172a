import type { ReactElement } from 'react';
import type { Metadata } from '../../core/records/frame.ts';

/** The arrow's length for a gaze at right angles to the camera, in per cent of the thumbnail's width. */
const FULL_LENGTH = 60;
const MAX_LENGTH = 48;

/** The gaze of an eye crop, from its centre. The vector's x runs right and its y down, as the picture's do. */
export function GazeArrow({ metadata, side }: { metadata: Metadata; side: number }): ReactElement | null {
  const { eye, gazeX, gazeY } = metadata;
  if (eye === undefined || typeof gazeX !== 'number' || typeof gazeY !== 'number') return null;
  const length = Math.min(MAX_LENGTH, FULL_LENGTH * Math.hypot(gazeX, gazeY));
  const head = Math.min(6, length / 2);
  return (
    <svg className="gaze-arrow" width={side} height={side} viewBox="-50 -50 100 100" aria-hidden>
      <path
        transform={`rotate(${(Math.atan2(gazeY, gazeX) * 180) / Math.PI})`}
        d={`M0 0H${length}m${-head} ${-head / 2}L${length} 0l${-head} ${head / 2}`}
      />
    </svg>
  );
}
