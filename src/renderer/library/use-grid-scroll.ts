import { useEffect, useEffectEvent, useLayoutEffect, useState, type UIEvent } from 'react';
import { gridLayout, offsetShowing, visibleCells, type GridLayout } from './grid-layout.ts';

const MIN_CELL_WIDTH = 140;

interface GridScroll {
  scroller: HTMLElement | null;
  scrollerProps: { ref: (element: HTMLDivElement | null) => void; onScroll: (event: UIEvent) => void };
  layout: GridLayout;
  offset: number;
  first: number;
  end: number;
  rowsOnScreen: number;
}

/** Follows a grid's scroll bar, and scrolls to the cell at `cursor` whenever that changes. */
export function useGridScroll(total: number, cursor: number): GridScroll {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [screen, setScreen] = useState({ width: MIN_CELL_WIDTH, height: 0 });
  const [scrollTop, setScrollTop] = useState(0);
  const layout = gridLayout(total, screen, MIN_CELL_WIDTH);
  const { scrollRatio } = layout;

  useLayoutEffect(() => {
    if (!scroller) return undefined;
    const observer = new ResizeObserver(() =>
      setScreen({ width: scroller.clientWidth, height: scroller.clientHeight }),
    );
    observer.observe(scroller);
    return () => observer.disconnect();
  }, [scroller]);

  const reveal = useEffectEvent((index: number) => {
    scroller?.scrollTo({
      top: offsetShowing(layout, index, scroller.scrollTop * scrollRatio, screen.height) / scrollRatio,
    });
  });
  const measured = screen.height > 0;
  useLayoutEffect(() => {
    if (measured) reveal(cursor);
  }, [cursor, measured]);

  // The wheel must not move a very long grid faster than a short one.
  useEffect(() => {
    if (!scroller || scrollRatio === 1) return undefined;
    const slow = (event: WheelEvent): void => {
      if (event.ctrlKey) return;
      event.preventDefault();
      scroller.scrollBy({ top: Math.sign(event.deltaY) * Math.max(1, Math.abs(event.deltaY) / scrollRatio) });
    };
    scroller.addEventListener('wheel', slow, { passive: false });
    return () => scroller.removeEventListener('wheel', slow);
  }, [scroller, scrollRatio]);

  const offset = Math.round(scrollTop * scrollRatio);
  return {
    scroller,
    scrollerProps: { ref: setScroller, onScroll: (event) => setScrollTop(event.currentTarget.scrollTop) },
    layout,
    offset,
    ...visibleCells(layout, total, offset, screen.height),
    rowsOnScreen: Math.max(1, Math.floor(screen.height / layout.rowHeight)),
  };
}
