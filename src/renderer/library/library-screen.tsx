import { Anchor, Button, Text } from '@mantine/core';
import { IconFilterOff } from '@tabler/icons-react';
import { hashKey, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState, type ReactElement } from 'react';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import { count, counted } from '../../core/wording.ts';
import { trpc } from '../api/client.ts';
import { Empty, ErrorAlert, Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { MarkerIcon } from '../canvas/markers.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { stateText } from '../jobs/job-status.tsx';
import { useJobs } from '../jobs/use-jobs.ts';
import { Welcome } from '../start/welcome.tsx';
import { FilterBar } from './filter-bar.tsx';
import { FrameActions, ModelActions } from './frame-actions.tsx';
import { RUN_STYLE } from './frame-cell.tsx';
import { FrameGrid } from './frame-grid.tsx';
import { runInView } from './frame-pages.ts';
import { LibraryTree } from './tree/library-tree.tsx';
import { useFrameSelection } from './use-frame-selection.ts';

/** The frames of a filter, as a grid. */
function FrameBrowser(): ReactElement {
  const { filter, sort, frameIndex, go } = useStudio();
  const filterKey = hashKey([filter, sort]);
  const { data: total, error } = useQuery(trpc.frames.count.queryOptions({ filter }));
  const selection = useFrameSelection(filter, sort, total ?? 0, frameIndex);
  const [shownKey, setShownKey] = useState(filterKey);
  if (shownKey !== filterKey) {
    setShownKey(filterKey);
    selection.clear();
    selection.moveCursor(0);
  }
  useShortcuts({ 'mod+A': selection.selectAll });

  // An action can take selected frames out of the filter; what is no longer shown is no longer acted on.
  const pickedFilter = { ...filter, frameIds: [...selection.ids] };
  const { data: picked = selection.ids.size } = useQuery(
    trpc.frames.count.queryOptions({ filter: pickedFilter }),
  );

  const job = useJobs().findLast(({ state }) => state === 'running');
  const runId = runInView(filter, sort);
  const { data: runs } = useQuery(trpc.runs.list.queryOptions(undefined, { enabled: Boolean(runId) }));
  const run = runs?.find(({ id }) => id === runId);
  const runIsGone = Boolean(runId && runs && !run);
  const forgetRun = useEffectEvent(() =>
    go({ sort: undefined, filter: { ...filter, error: undefined, confidence: undefined } }),
  );
  useEffect(() => {
    if (runIsGone) forgetRun();
  }, [runIsGone]);

  const selected = selection.all ? (total ?? 0) : picked;
  const target = picked ? pickedFilter : filter;
  return (
    <div className="column">
      <FilterBar filter={filter} onChange={(next) => go({ filter: next })}>
        <FrameActions filter={target} frames={picked || (total ?? 0)} picked={picked > 0} />
        <ModelActions filter={target} />
      </FilterBar>
      <div className="column" style={{ padding: '5px 0 0 5px' }}>
        <ErrorAlert error={error} />
        {total === 0 && job?.kind !== 'drop' && (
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
            sort={sort}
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
          {selected > 0 && `, ${count(selected)} selected`}
        </Text>
        {selected > 0 && (
          <Anchor component="button" size="xs" onClick={selection.clear}>
            Select none
          </Anchor>
        )}
        {run && (
          <Text size="xs" ml="md" truncate>
            <MarkerIcon {...LABEL_STYLE} /> Label&emsp;
            <MarkerIcon {...RUN_STYLE} /> {run.name}
          </Text>
        )}
        <Note ml="auto" truncate>
          {job
            ? `${job.title}: ${stateText(job)}`
            : 'Double-click a frame to correct it. Press ? for the keys.'}
        </Note>
      </div>
    </div>
  );
}

export function LibraryScreen(): ReactElement {
  const { data: datasets, error } = useQuery(trpc.datasets.list.queryOptions());
  if (!datasets) return <ErrorAlert error={error} />;
  if (datasets.length === 0) return <Welcome />;
  return (
    <>
      <LibraryTree datasets={datasets} />
      <FrameBrowser />
    </>
  );
}
