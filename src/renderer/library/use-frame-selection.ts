import { useRef, useState } from 'react';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { announce } from '../api/use-action.ts';
import { count } from '../app/format.ts';
import { framesAt } from './frame-pages.ts';

/** More are better named by a filter than listed one by one. */
const MAX_RANGE = 10_000;

export interface Modifiers {
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
}

export interface FrameSelection {
  ids: ReadonlySet<number>;
  /** The position that the keyboard moves from. */
  cursor: number;
  moveCursor: (index: number) => void;
  /** Shift takes the range from the last pick; Ctrl or Cmd adds or removes one. */
  pick: (index: number, modifiers: Modifiers) => void;
  clear: () => void;
}

export function useFrameSelection(
  filter: FrameFilter,
  sort: FrameSort | undefined,
  start = 0,
): FrameSelection {
  const [ids, setIds] = useState<ReadonlySet<number>>(new Set());
  const [cursor, moveCursor] = useState(start);
  const anchor = useRef(start);
  const latest = useRef(0);

  async function pick(index: number, { shiftKey, ctrlKey, metaKey }: Modifiers): Promise<void> {
    if (!shiftKey) anchor.current = index;
    const [first, last] = [Math.min(anchor.current, index), Math.max(anchor.current, index)];
    if (last - first >= MAX_RANGE) {
      return announce(
        `A range holds at most ${count(MAX_RANGE)} frames. With none selected, actions apply to all that the filter shows.`,
      );
    }
    moveCursor(index);
    const turn = ++latest.current;
    const picked = new Set((await framesAt(filter, first, last, sort)).map(({ id }) => id));
    if (ctrlKey || metaKey)
      setIds((before) => (shiftKey ? before.union(picked) : before.symmetricDifference(picked)));
    else if (turn === latest.current) setIds(picked);
  }

  return {
    ids,
    cursor,
    moveCursor,
    pick: (index, modifiers) => void pick(index, modifiers),
    clear: () => setIds(new Set()),
  };
}
