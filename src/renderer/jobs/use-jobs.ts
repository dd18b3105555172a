import { useQuery } from '@tanstack/react-query';
import { trpc, type Job } from '../api/client.ts';

const POLL_MS = 300;

export function isActive({ state }: Job): boolean {
  return state === 'queued' || state === 'running';
}

/** Returns the jobs, newest first. Only one caller should poll. */
export function useJobs(poll = false): Job[] {
  const { data = [] } = useQuery(
    trpc.jobs.list.queryOptions(undefined, {
      refetchInterval: ({ state }) => poll && (state.data?.some(isActive) ? POLL_MS : false),
    }),
  );
  return data;
}
