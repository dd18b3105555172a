import { useState, type ReactElement } from 'react';
import { Anchor, Button, Text } from '@mantine/core';
import { IconFilterOff } from '@tabler/icons-react';
import { hashKey, useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trpc } from '../api/client.ts';
import { Empty } from '../app/empty.tsx';
import { count, counted } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import { Problem } from '../forms/problem.tsx';
import { ModelActions } from '../models/model-actions.tsx';
import { FilterBar } from './filter-bar.tsx';
import { FrameActions } from './frame-actions.tsx';
import { FrameGrid } from './frame-grid.tsx';
import { useFrameSelection } from './use-frame-selection.ts';

/** The frames of a filter, as a grid. */
export function FrameBrowser({ filter }: { filter: FrameFilter }): ReactElement {
  const { go, frameIndex } = useStudio();
  const filterKey = hashKey([filter]);
  const selection = useFrameSelection(filter, frameIndex);
  const [shownKey, setShownKey] = useState(filterKey);
  if (shownKey !== filterKey) {
    setShownKey(filterKey);
    selection.clear();
    selection.moveCursor(0);
  }
  const { data: total, error } = useQuery(trpc.frames.count.queryOptions({ filter }));

  // An action can take selected frames out of the filter; what is no longer shown is no longer acted on.
  const pickedFilter = { ...filter, frameIds: [...selection.ids] };
  const { data: picked = selection.ids.size } = useQuery(
    trpc.frames.count.queryOptions({ filter: pickedFilter }),
  );

  const target = picked ? pickedFilter : filter;
  return (
    <div className="column">
      <FilterBar filter={filter} onChange={(next) => go({ filter: next })}>
        <FrameActions filter={target} frames={picked || (total ?? 0)} picked={picked > 0} />
        <ModelActions filter={target} />
      </FilterBar>
      <div className="column" style={{ padding: '5px 0 0 5px' }}>
        <Problem error={error} />
        {total === 0 && (
          <Empty
            icon={IconFilterOff}
            title="No frame matches"
            text="Excluded frames are hidden unless the filter asks for them."
          >
            <Button onClick={() => go({ filter: {} })}>Show all frames</Button>
          </Empty>
        )}
        {Boolean(total) && (
          <FrameGrid
            key={filterKey}
            filter={filter}
            total={total!}
            selection={selection}
            takesFocus={frameIndex !== undefined}
            onOpen={(index, frame) => go({ screen: 'annotate', frameId: frame.id, frameIndex: index })}
          />
        )}
      </div>
      <div className="bar bottom panel">
        <Text size="xs" component="output" className="figures">
          {total !== undefined && counted(total, 'frame')}
          {picked > 0 && `, ${count(picked)} selected`}
        </Text>
        {picked > 0 && (
          <Anchor component="button" size="xs" onClick={selection.clear}>
            Select none
          </Anchor>
        )}
        <Text size="xs" c="dimmed" ml="auto" truncate>
          Double-click a frame to correct it. Shift or Ctrl selects several frames, or several subjects.
        </Text>
      </div>
    </div>
  );
}
