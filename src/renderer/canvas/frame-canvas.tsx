import type { ReactElement } from 'react';
import { useQuery } from '@tanstack/react-query';
import type { FrameSummary } from '../api/client.ts';
import { pictureQuery } from '../api/pictures.ts';
import { frameName } from '../app/format.ts';
import { Problem } from '../forms/problem.tsx';
import { LandmarkCanvas, type ViewProps } from './landmark-canvas.tsx';
import type { Overlay } from './overlay.ts';

/** A frame of the library on the landmark canvas. */
export function FrameCanvas({
  frame,
  overlays,
  ...viewing
}: ViewProps & {
  frame: FrameSummary;
  overlays: readonly Overlay[];
}): ReactElement {
  const picture = useQuery(pictureQuery(frame));
  return (
    <LandmarkCanvas
      {...viewing}
      frameKey={frame.id}
      label={`${frameName(frame)} with its landmarks`}
      picture={picture.data}
      overlays={overlays}
    >
      <div className="canvas-notice">
        <Problem error={picture.error} />
      </div>
    </LandmarkCanvas>
  );
}
