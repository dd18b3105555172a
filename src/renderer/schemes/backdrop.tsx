import { useEffect, useRef, type ReactElement } from 'react';
import { useQuery } from '@tanstack/react-query';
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
  if (!picture) return null;
  const shrink = Math.max(1, Math.max(picture.width, picture.height) / MAX_SIDE);
  const size = { width: Math.round(picture.width / shrink), height: Math.round(picture.height / shrink) };
  return (
    <g transform={`matrix(${[xx, yx, xy, yy, x, y].join(' ')}) scale(${shrink})`} className="backdrop">
      <foreignObject {...size}>
        <Bitmap bitmap={picture.bitmap} {...size} />
      </foreignObject>
    </g>
  );
}

function Bitmap({
  bitmap,
  width,
  height,
}: {
  bitmap: ImageBitmap;
  width: number;
  height: number;
}): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(
    () => canvas.current?.getContext('2d')!.drawImage(bitmap, 0, 0, width, height),
    [bitmap, width, height],
  );
  return <canvas ref={canvas} width={width} height={height} />;
}
