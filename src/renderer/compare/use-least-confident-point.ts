import { useState } from 'react';
import { faceOf } from '../../contracts/face-json.ts';
import type { FaceJson } from '../../contracts/library.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import { pointTitle } from '../../core/shapes/point-names.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { boundingBox, boxSize, pointAt } from '../../core/shapes/shape.ts';
import { confidenceText } from '../canvas/confidence.ts';
import type { SharedView } from '../canvas/landmark-canvas.tsx';
import type { Overlay } from '../canvas/overlay.ts';
import { useShortcuts } from '../forms/shortcuts.ts';

/** The view zooms to this share of the face. */
const CLOSE_UP = 0.4;

interface PointCloseUp {
  text: string;
  /** What to frame. */
  area: Overlay;
  /** What to draw. */
  mark: Overlay;
}

/** The key U zooms to the least confident point of some runs' faces, then to the next. F or another frame ends that. */
export function useLeastConfidentPoint(
  frameId: number,
  runs: readonly { faces: FaceJson[]; markerStyle: MarkerStyle }[],
  [, setViewpoint]: SharedView,
): PointCloseUp | undefined {
  const [visit, setVisit] = useState<{ frameId: number; rank: number }>();
  const rank = visit?.frameId === frameId ? visit.rank : -1;
  const points = runs
    .flatMap(({ faces, markerStyle }) =>
      faces.flatMap(
        (face) =>
          face.pointConfidence?.map((confidence, point) => ({ face, markerStyle, point, confidence })) ?? [],
      ),
    )
    .filter(({ face, point }) => !face.landmarks?.hidden?.includes(point))
    .sort((a, b) => a.confidence - b.confidence);
  useShortcuts({
    F: () => setVisit(undefined),
    U() {
      if (points.length === 0) return;
      setVisit({ frameId, rank: (rank + 1) % points.length });
      setViewpoint({ framing: 'faces' });
    },
  });
  if (!points[rank]) return undefined;
  const { face, markerStyle, point, confidence } = points[rank];
  const landmarks = faceOf(face).landmarks!;
  const { x, y } = pointAt(landmarks.points, point);
  const side = CLOSE_UP * boxSize(boundingBox(landmarks.points));
  const square = (size: number): Overlay => ({
    key: 'least-confident',
    style: markerStyle,
    box: { x: x - size / 2, y: y - size / 2, width: size, height: size },
  });
  return {
    text: `${pointTitle(schemeById(landmarks.scheme), point)} · confidence ${confidenceText(confidence)}`,
    area: square(side),
    mark: square(side / 8),
  };
}
