import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useState,
  type KeyboardEvent,
  type ReactElement,
  type UIEvent,
} from 'react';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { clamp } from '../../core/numbers.ts';
import type { FrameSummary } from '../api/client.ts';
import { FrameCell, cellLabel } from './frame-cell.tsx';
import { useFramesAt } from './frame-pages.ts';
import { gridLayout, offsetShowing, visibleCells, type GridLayout } from './grid-layout.ts';
import type { FrameSelection } from './use-frame-selection.ts';

const CELL_PADDING = 5;
/** Cells are placed from an origin that moves in steps this long, since a browser's positions are only 32-bit. */
const ORIGIN_STEP = 50_000;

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
function useGridScroll(total: number, cursor: number): GridScroll {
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

interface Props {
  filter: FrameFilter;
  sort: FrameSort | undefined;
  total: number;
  selection: FrameSelection;
  takesFocus: boolean;
  onOpen: (index: number, frame: FrameSummary) => void;
}

export function FrameGrid({ filter, sort, total, selection, takesFocus, onOpen }: Props): ReactElement {
  const cursor = Math.min(selection.cursor, total - 1);
  const { scroller, scrollerProps, layout, offset, first, end, rowsOnScreen } = useGridScroll(total, cursor);
  const { columns, cellWidth, rowHeight } = layout;
  const frameAt = useFramesAt(filter, first, end - 1, sort);
  const origin = offset - (offset % ORIGIN_STEP);
  const side = cellWidth - 2 * CELL_PADDING;

  useEffect(() => {
    if (takesFocus) scroller?.focus();
  }, [takesFocus, scroller]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const page = rowsOnScreen * columns;
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -total,
      End: total,
    };
    const frame = frameAt(cursor);
    if (event.key in moves) {
      const target = clamp(cursor + moves[event.key as keyof typeof moves], 0, total - 1);
      if (event.ctrlKey || event.metaKey) selection.moveCursor(target);
      else selection.pick(target, event);
    } else if (event.key === ' ') selection.pick(cursor, { shiftKey: false, ctrlKey: true, metaKey: false });
    else if (event.key === 'Enter' && frame) onOpen(cursor, frame);
    else if (event.key === 'Escape') selection.clear();
    else return;
    event.preventDefault();
  };

  const cell = (index: number): ReactElement => {
    const frame = frameAt(index);
    const [left, top] = [(index % columns) * cellWidth, Math.floor(index / columns) * rowHeight - origin];
    const place = { className: 'cell', style: { width: cellWidth, height: rowHeight, left, top } };
    if (!frame) {
      return (
        <div key={`at-${index}`} {...place}>
          <div className="thumbnail" style={{ height: side }} />
        </div>
      );
    }
    return (
      <div
        key={frame.id}
        {...place}
        id={`cell-${index}`}
        role="option"
        aria-label={cellLabel(frame, sort)}
        aria-selected={selection.all || selection.ids.has(frame.id)}
        aria-posinset={index + 1}
        aria-setsize={total}
        data-cursor={index === cursor}
        data-excluded={frame.excluded}
        onClick={(event) => selection.pick(index, event)}
        onDoubleClick={() => onOpen(index, frame)}
      >
        <FrameCell frame={frame} side={side} sort={sort} />
      </div>
    );
  };

  return (
    <div
      {...scrollerProps}
      className="grid"
      role="listbox"
      aria-label="Frames"
      aria-multiselectable
      aria-activedescendant={frameAt(cursor) && `cell-${cursor}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: layout.scrollHeight, overflow: 'clip' }}>
        <div className="grid-screen" style={{ transform: `translateY(${origin - offset}px)` }}>
          {Array.from({ length: end - first }, (_, i) => cell(first + i))}
        </div>
      </div>
    </div>
  );
}
