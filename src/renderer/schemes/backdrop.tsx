import { useQuery } from '@tanstack/react-query';
import { useCallback, type ReactElement } from 'react';
import type { Affine } from '../../core/shapes/affine.ts';
import { pictureQuery } from '../api/pictures.ts';

const MAX_SIDE = 1600;

export interface Example {
  frameId: number;
  /** From the picture to the template. */
  placement: Affine;
}

/** Shows a labelled picture behind the template, as a guide for placing points. */
export function Backdrop({ frameId, placement: { xx, yx, xy, yy, x, y } }: Example): ReactElement | null {
  const { data: picture } = useQuery(pictureQuery({ id: frameId, changed: false }));
  const { bitmap, width = 0, height = 0 } = picture ?? {};
  const shrink = Math.max(1, Math.max(width, height) / MAX_SIDE);
  const size = { width: Math.round(width / shrink), height: Math.round(height / shrink) };
  const draw = useCallback(
    (canvas: HTMLCanvasElement | null) =>
      canvas?.getContext('2d')!.drawImage(bitmap!, 0, 0, canvas.width, canvas.height),
    [bitmap],
  );
  if (!bitmap) return null;
  return (
    <g transform={`matrix(${[xx, yx, xy, yy, x, y].join(' ')}) scale(${shrink})`} className="backdrop">
      <foreignObject {...size}>
        <canvas ref={draw} {...size} />
      </foreignObject>
    </g>
  );
}
