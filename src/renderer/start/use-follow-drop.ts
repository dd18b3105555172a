import { hashKey } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { useDatasets } from '../api/queries.ts';
import { useStudio } from '../app/studio.tsx';
import { useJobs } from '../jobs/use-jobs.ts';

/** Returns a function that shows a drop's datasets in the grid as they appear, until the user goes elsewhere. */
export function useFollowDrop(): (job: { jobId: number }) => void {
  const { screen, filter, go } = useStudio();
  const datasets = useDatasets();
  const [drop, setDrop] = useState<{ jobId: number; before: number[] }>();
  /** What the grid shows for as long as the user has not changed it. */
  const expected = useRef<FrameFilter>(undefined);
  const job = useJobs().find(({ id }) => id === drop?.jobId);
  const ids = datasets.map(({ id }) => id);
  const result = job?.kind === 'drop' ? job.result : null;
  const datasetIds = result?.datasetIds ?? ids.filter((id) => drop?.before.includes(id) === false);

  const advance = useEffectEvent(() => {
    const following = screen === 'library' && hashKey([filter]) === hashKey([expected.current]);
    const shown = datasetIds.length > 0 ? { datasetIds } : filter;
    if (following) go({ filter: shown });
    expected.current = following && !job?.endedAt ? shown : undefined;
  });
  const stage = hashKey([datasetIds, job?.endedAt]);
  useEffect(() => advance(), [stage]);

  return ({ jobId }) => {
    expected.current = filter;
    go({ screen: 'library' });
    setDrop({ jobId, before: ids });
  };
}
