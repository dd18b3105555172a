import { useState, type ReactElement, type ReactNode } from 'react';
import { useVirtualizer } from '@tanstack/react-virtual';

const ROW_HEIGHT = 28;

interface Props<Item> {
  label: string;
  items: readonly Item[];
  children: (item: Item, index: number) => ReactNode;
}

/** Rows of one height, of which only those on the screen exist. */
export function VirtualList<Item>({ label, items, children }: Props<Item>): ReactElement {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  // oxlint-disable-next-line react/incompatible-library -- the rule guards React Compiler, which is not used
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  return (
    <div ref={setScroller} className="scrolls">
      <ul aria-label={label} className="virtual-list" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <li key={index} style={{ top: start }}>
            {children(items[index]!, index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
