import type { ReactElement } from 'react';
import { Button, Loader } from '@mantine/core';
import { IconChartLine, IconRulerOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { trpc, type Run } from '../api/client.ts';
import { Empty } from '../app/empty.tsx';
import { useStudio } from '../app/studio.tsx';
import { runLooks } from '../canvas/looks.ts';
import type { Look } from '../canvas/markers.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { Problem } from '../forms/problem.tsx';
import { AdaptDialog } from '../models/adapt-dialog.tsx';
import { TrackDialog } from '../models/track-dialog.tsx';
import { FrameComparison } from './frame-comparison.tsx';
import { RunList } from './run-list.tsx';
import { ScorePanel } from './score-panel.tsx';

/** The newest run, after the one before it if that is its generic twin. */
function newestRuns([last, before]: readonly Run[]): Run[] {
  if (!last) return [];
  return last.adaptive && before && !before.adaptive ? [before, last] : [last];
}

function Comparison({ runs, looks }: { runs: readonly Run[]; looks: readonly Look[] }): ReactElement {
  const runIds = runs.map(({ id }) => id);
  const { data, error } = useQuery(
    trpc.compare.runs.queryOptions({ runIds }, { trpc: { abortOnUnmount: true } }),
  );
  if (error)
    return (
      <Empty
        icon={IconRulerOff}
        title="Nothing to score"
        text={`${error.message} To see a run’s points without scores, open a frame in the library and tick the run.`}
      />
    );
  if (!data) return <Loader m="auto" aria-label="Scoring" />;
  return (
    <>
      <FrameComparison runIds={runIds} frameIds={data.frameIds} looks={looks} />
      <ScorePanel comparison={data} looks={looks} />
    </>
  );
}

export function CompareScreen(): ReactElement {
  const { runIds, filter, go } = useStudio();
  const open = useDialog();
  const { data: runs, error } = useQuery(trpc.runs.list.queryOptions());
  if (!runs) return <Problem error={error} />;
  if (runs.length === 0) {
    return (
      <Empty
        icon={IconChartLine}
        title="No runs to compare yet"
        text="A run is what a model found in some frames. Adapting a model to a subject makes two: one before, and one after."
      >
        <Button size="sm" onClick={() => open((dialog) => <AdaptDialog {...dialog} />)}>
          Adapt to a subject…
        </Button>
        <Button
          size="sm"
          variant="default"
          onClick={() => open((dialog) => <TrackDialog {...dialog} filter={filter} />)}
        >
          Track…
        </Button>
      </Empty>
    );
  }
  const chosen = runIds?.flatMap((id) => runs.find((run) => run.id === id) ?? []) ?? newestRuns(runs);
  const looks = runLooks(chosen);
  return (
    <>
      <RunList
        runs={runs}
        chosen={chosen}
        looks={looks}
        onChange={(next) => go({ runIds: next.map(({ id }) => id) })}
      />
      {chosen.length > 0 ? (
        <Comparison key={chosen.map(({ id }) => id).join()} runs={chosen} looks={looks} />
      ) : (
        <Empty
          icon={IconChartLine}
          title="Tick the runs to compare"
          text="They are scored on the labelled frames and the points that they all share."
        />
      )}
    </>
  );
}
