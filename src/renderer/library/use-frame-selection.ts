import { useRef, useState } from 'react';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { count } from '../../core/wording.ts';
import { announce } from '../api/client.ts';
import { framesAt } from './frame-pages.ts';

/** A selection lists its frames one by one, so a larger set needs a filter. */
const MAX_RANGE = 10_000;

interface Modifiers {
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
}

export interface FrameSelection {
  ids: ReadonlySet<number>;
  /** Every frame of the filter is selected, however many they are. `ids` is then empty. */
  all: boolean;
  selectAll: () => void;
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
  total: number,
  start = 0,
): FrameSelection {
  const [ids, setIds] = useState<ReadonlySet<number>>(new Set());
  const [all, setAll] = useState(false);
  const [cursor, moveCursor] = useState(start);
  const anchor = useRef(start);
  const latest = useRef(0);

  const idsAt = async (first: number, last: number): Promise<Set<number>> =>
    new Set((await framesAt(filter, first, last, sort)).map(({ id }) => id));
  const reset = (everything: boolean): void => {
    setAll(everything);
    setIds(new Set());
  };

  async function pick(index: number, { shiftKey, ctrlKey, metaKey }: Modifiers): Promise<void> {
    if (!shiftKey) anchor.current = index;
    const [first, last] = [Math.min(anchor.current, index), Math.max(anchor.current, index)];
    const trimsAll = all && (ctrlKey || metaKey);
    if (last - first >= MAX_RANGE || (trimsAll && total > MAX_RANGE)) {
      return announce(
        `A range holds at most ${count(MAX_RANGE)} frames. With none selected, actions apply to all that the filter shows.`,
      );
    }
    moveCursor(index);
    const turn = ++latest.current;
    const picked = await idsAt(first, last);
    if (trimsAll) setIds(await idsAt(0, total - 1));
    setAll(false);
    if (ctrlKey || metaKey)
      setIds((before) => (shiftKey ? before.union(picked) : before.symmetricDifference(picked)));
    else if (turn === latest.current) setIds(picked);
  }

  return {
    ids,
    all,
    selectAll: () => reset(true),
    cursor,
    moveCursor,
    pick: (index, modifiers) => void pick(index, modifiers),
    clear: () => reset(false),
  };
}
