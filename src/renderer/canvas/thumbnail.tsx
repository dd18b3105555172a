import { memo, useEffect, useRef, type ReactElement } from 'react';
import { IconPhotoOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { FrameSummary } from '../api/client.ts';
import { thumbnailQuery } from '../api/pictures.ts';
import { overlaysOf } from './faces.ts';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import { drawOverlay, type Overlay } from './overlay.ts';
import { drawThrough, fitView, pictureBox } from './viewport.ts';

/** A frame's picture with its label, fitted into a square. */
export const Thumbnail = memo(function Thumbnail({
  frame,
  side,
  overlays,
}: {
  frame: FrameSummary;
  side: number;
  /** Drawn in place of the label. */
  overlays?: readonly Overlay[];
}): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data: picture, error } = useQuery(thumbnailQuery(frame));
  const pixels = Math.round(side * devicePixelRatio);

  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || !picture) return;
    const box = pictureBox(picture);
    const view = fitView(box, { width: pixels, height: pixels }, 1, picture.pixelAspect);
    context.reset();
    drawThrough(context, view);
    context.imageSmoothingQuality = 'medium';
    context.drawImage(picture.bitmap, box.x, box.y, box.width, box.height);
    const pen = { scale: view.scale / devicePixelRatio, radius: 0.8, lineWidth: 0.8, outlined: false };
    for (const overlay of overlays ?? overlaysOf('label', frame.faces, LABEL_STYLE))
      drawOverlay(context, overlay, pen);
  }, [picture, frame.faces, overlays, pixels]);

  return (
    <div className="thumbnail" style={{ width: side, height: side }} title={error?.message}>
      {error && <IconPhotoOff size={24} aria-label={error.message} />}
      {picture && <canvas ref={canvas} width={pixels} height={pixels} />}
    </div>
  );
});
