import { useState } from 'react';
import type { Point } from '../../core/shapes/shape.ts';
import { addLine, addPoint, pair, removePoints, type Draft, type DraftPoint } from './draft.ts';

export interface Editing {
  draft: Draft;
  locked: boolean;
  /** In the order in which they were chosen, which a new line follows. */
  keys: string[];
  /** The one chosen last. */
  point: DraftPoint | undefined;
  choose: (keys: string[]) => void;
  /** A click: with `extend`, it adds the point to the choice or takes it out. */
  pick: (key: string, extend: boolean) => void;
  /** Changes in a row with the same `gesture` are undone as one. */
  change: (next: Draft, gesture?: string) => void;
  undo: () => void;
  redo: () => void;
  add: (at: Point) => void;
  remove: () => void;
  join: () => void;
  mirror: () => void;
}

export function useEditing(draft: Draft, onChange: ((draft: Draft) => void) | undefined): Editing {
  const [chosen, choose] = useState<string[]>([]);
  const [history, setHistory] = useState<{ past: Draft[]; future: Draft[]; gesture?: string }>({
    past: [],
    future: [],
  });
  const { past, future } = history;
  const keys = chosen.filter((key) => draft.points.some((point) => point.key === key));
  const change = (next: Draft, gesture?: string): void => {
    if (!onChange) return;
    setHistory({
      past: gesture && gesture === history.gesture ? past : [...past, draft],
      future: [],
      gesture,
    });
    onChange(next);
  };
  const restore = (to: Draft | undefined, next: typeof history): void => {
    if (!to) return;
    setHistory(next);
    onChange?.(to);
  };
  return {
    draft,
    locked: !onChange,
    keys,
    point: draft.points.find(({ key }) => key === keys.at(-1)),
    choose,
    pick(key, extend) {
      if (!extend) choose([key]);
      else choose(keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]);
    },
    change,
    undo: () => restore(past.at(-1), { past: past.slice(0, -1), future: [...future, draft] }),
    redo: () => restore(future.at(-1), { past: [...past, draft], future: future.slice(0, -1) }),
    add(at) {
      const next = addPoint(draft, at);
      change(next);
      choose([next.points.at(-1)!.key]);
    },
    remove: () => keys.length > 0 && change(removePoints(draft, keys)),
    join: () => keys.length > 1 && change(addLine(draft, keys)),
    mirror: () => [1, 2].includes(keys.length) && change(pair(draft, keys[0]!, keys.at(-1))),
  };
}
