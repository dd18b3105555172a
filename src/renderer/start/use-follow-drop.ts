import { useEffect, useEffectEvent, useState } from 'react';
import { hashKey, useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trpc } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { useJobs } from '../jobs/use-jobs.ts';

interface Followed {
  jobId: number;
  /** The datasets from before the drop. */
  before: number[];
  shown: FrameFilter;
}

/** Gives a function that shows a drop's datasets in the grid as they appear, until the user goes elsewhere. */
export function useFollowDrop(): (job: { jobId: number }) => void {
  const { screen, filter, go } = useStudio();
  const { data: datasets = [] } = useQuery(trpc.datasets.list.queryOptions());
  const [followed, setFollowed] = useState<Followed>();
  const job = useJobs().find(({ id }) => id === followed?.jobId);
  const ids = datasets.map(({ id }) => id);
  const result = job?.kind === 'drop' ? job.result : null;
  const datasetIds = result?.datasetIds ?? ids.filter((id) => followed?.before.includes(id) === false);

  const advance = useEffectEvent(() => {
    if (!followed) return;
    if (screen !== 'library' || hashKey([filter]) !== hashKey([followed.shown]))
      return setFollowed(undefined);
    const shown = datasetIds.length > 0 ? { datasetIds } : filter;
    go({ filter: shown });
    setFollowed(job?.endedAt ? undefined : { ...followed, shown });
  });
  const stage = hashKey([datasetIds, job?.endedAt]);
  useEffect(() => advance(), [stage]);

  return ({ jobId }) => {
    go({ screen: 'library' });
    setFollowed({ jobId, before: ids, shown: filter });
  };
}
