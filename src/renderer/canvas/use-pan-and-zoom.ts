import { useState, type HTMLAttributes } from 'react';
import type { Point } from '../../core/shapes/shape.ts';
import { panView, pointerIn, wheelZoom, type Viewport } from './viewport.ts';

/** Props for an element on which the wheel zooms and a drag pans. */
export function usePanAndZoom(
  view: Viewport,
  setView: (view: Viewport) => void,
): HTMLAttributes<HTMLElement> {
  const [grip, setGrip] = useState<{ from: Point<'screen'>; view: Viewport }>();
  return {
    style: { cursor: grip ? 'grabbing' : 'grab' },
    onPointerDown(event) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setGrip({ from: pointerIn(event.currentTarget, event), view });
    },
    onPointerMove: (event) =>
      grip && setView(panView(grip.view, grip.from, pointerIn(event.currentTarget, event))),
    onLostPointerCapture: () => setGrip(undefined),
    onWheel: (event) => grip ?? setView(wheelZoom(view, pointerIn(event.currentTarget, event), event.deltaY)),
  };
}
