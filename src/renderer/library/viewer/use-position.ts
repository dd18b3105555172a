import { useRef, useState } from 'react';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../../contracts/library.ts';
import type { FrameSummary } from '../../api/client.ts';
import { pictureQuery } from '../../api/pictures.ts';
import { framesAt, useFramesAt } from '../frame-pages.ts';

export interface Position {
  index: number;
  frame: FrameSummary;
}

async function neighbour(
  filter: FrameFilter,
  { index, frame }: Position,
  step: -1 | 1,
): Promise<Position | undefined> {
  // An edit can take a frame out of the filter, and then the next one has moved into its place.
  const [there] = await framesAt(filter, index);
  const target = step === 1 && there?.id !== frame.id ? index : index + step;
  const [found] = target < 0 ? [] : await framesAt(filter, target);
  return found && { index: target, frame: found };
}

/** Steps through a filter's frames, one step after another however fast they are asked for. */
export function usePosition(filter: FrameFilter, start: Position): [Position, (step: -1 | 1) => void] {
  const [position, setPosition] = useState(start);
  const steps = useRef(Promise.resolve(start));

  const next = useFramesAt(filter, position.index + 1, position.index + 1)(position.index + 1);
  useQuery({ ...pictureQuery(next ?? position.frame), notifyOnChangeProps: [] });

  const step = (by: -1 | 1): void => {
    steps.current = steps.current.then(async (from) => {
      const to = (await neighbour(filter, from, by).catch(() => undefined)) ?? from;
      setPosition(to);
      return to;
    });
  };
  return [position, step];
}
