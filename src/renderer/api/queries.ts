/** The queries that several screens share. */
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trpc, type Dataset, type Outputs, type Run, type Subject } from './client.ts';

/** The option that keeps a query's last answer on screen while the next one loads. */
export const KEEP_LAST = { placeholderData: keepPreviousData };

export function useDatasets(): Dataset[] {
  return useQuery(trpc.datasets.list.queryOptions()).data ?? [];
}

export function useRuns(): Run[] {
  return useQuery(trpc.runs.list.queryOptions()).data ?? [];
}

export function useSubjects(filter: FrameFilter): Subject[] | undefined {
  return useQuery(trpc.subjects.list.queryOptions({ filter })).data;
}

/** The statuses, tags, groups and other values that some frames have. */
export function useFacets(filter: FrameFilter): Outputs['frames']['facets'] | undefined {
  return useQuery(trpc.frames.facets.queryOptions({ filter })).data;
}
