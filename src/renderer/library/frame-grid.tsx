import { useEffect, type KeyboardEvent, type ReactElement } from 'react';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { clamp } from '../../core/numbers.ts';
import type { FrameSummary } from '../api/client.ts';
import { cellLabel, FrameCell } from './frame-cell.tsx';
import { useFramesAt } from './frame-pages.ts';
import type { FrameSelection } from './use-frame-selection.ts';
import { useGridScroll } from './use-grid-scroll.ts';

const CELL_PADDING = 5;
/** Cells are placed from an origin that moves in steps this long, since a browser's positions are only 32-bit. */
const ORIGIN_STEP = 50_000;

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
