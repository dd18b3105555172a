import type { Size } from '../canvas/viewport.ts';

/** Browsers cut an element off at 17 to 33 million device pixels, and screens have up to 3 to the CSS pixel. */
export const MAX_SCROLL_HEIGHT = 5_000_000;
const CAPTION_HEIGHT = 22;

/** Equal cells in rows. An offset counts pixels down the whole grid, which no element could be as high as. */
export interface GridLayout {
  columns: number;
  cellWidth: number;
  rowHeight: number;
  /** The height of the element that gives the scroll bar its range. */
  scrollHeight: number;
  /** How many pixels the grid moves for each pixel scrolled. It is 1 unless the grid is higher than that element. */
  scrollRatio: number;
}

export function gridLayout(total: number, screen: Size, minCellWidth: number): GridLayout {
  const columns = Math.max(1, Math.floor(screen.width / minCellWidth));
  const cellWidth = Math.floor(screen.width / columns);
  const rowHeight = cellWidth + CAPTION_HEIGHT;
  const height = Math.ceil(total / columns) * rowHeight;
  const scrollHeight = Math.min(height, MAX_SCROLL_HEIGHT);
  const scrollRatio = height > scrollHeight ? (height - screen.height) / (scrollHeight - screen.height) : 1;
  return { columns, cellWidth, rowHeight, scrollHeight, scrollRatio };
}

/** The cells from `first` up to `end` that are on the screen, and one row more. */
export function visibleCells(
  layout: GridLayout,
  total: number,
  offset: number,
  height: number,
): { first: number; end: number } {
  const end = Math.min(total, (Math.ceil((offset + height) / layout.rowHeight) + 1) * layout.columns);
  return { first: Math.min(end, Math.max(0, Math.floor(offset / layout.rowHeight)) * layout.columns), end };
}

/** The offset nearest to `offset` at which the whole of a cell is on the screen. */
export function offsetShowing(layout: GridLayout, index: number, offset: number, height: number): number {
  const top = Math.floor(index / layout.columns) * layout.rowHeight;
  return Math.min(top, Math.max(offset, top + layout.rowHeight - height));
}
