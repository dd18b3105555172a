import { memo, useEffect, useRef, type ReactElement } from 'react';
import { IconPhotoOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import type { FrameSummary } from '../api/client.ts';
import { thumbnailQuery } from '../api/pictures.ts';
import { drawOverlay, drawPicture, overlaysOf, squareContext, type Overlay } from './overlay.ts';
import { fitView, pictureBox } from './viewport.ts';

/** A frame's picture with its label, fitted into a square. */
export const Thumbnail = memo(function Thumbnail({
  frame,
  side,
  overlays,
}: {
  frame: FrameSummary;
  side: number;
  /** These are drawn in place of the label. */
  overlays?: readonly Overlay[];
}): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data: picture, error } = useQuery(thumbnailQuery(frame));
  useEffect(() => {
    if (!canvas.current || !picture) return;
    const context = squareContext(canvas.current, side);
    const view = fitView(pictureBox(picture), { width: side, height: side }, 1, picture.pixelAspect);
    context.imageSmoothingQuality = 'medium';
    drawPicture(context, view, picture);
    for (const overlay of overlays ?? overlaysOf('label', frame.faces, LABEL_STYLE))
      drawOverlay(context, view, overlay, { radius: 0.8, lineWidth: 0.8, outlined: false });
  }, [picture, frame.faces, overlays, side]);

  return (
    <div className="thumbnail" style={{ width: side, height: side }} title={error?.message}>
      {error && <IconPhotoOff size={24} aria-label={error.message} />}
      {picture && <canvas ref={canvas} />}
    </div>
  );
});
