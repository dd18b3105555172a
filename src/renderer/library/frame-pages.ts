import { useQueries, type FetchQueryOptions } from '@tanstack/react-query';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { span } from '../../core/shapes/scheme.ts';
import { api, queryClient, type FrameSummary, type Outputs } from '../api/client.ts';

const PAGE_SIZE = 100;

/** The run that frames are sorted or filtered by. Its faces and scores come with them. */
export function runInView(filter: FrameFilter, sort: FrameSort | undefined): number | undefined {
  return sort && 'runId' in sort ? sort.runId : (filter.error ?? filter.confidence)?.runId;
}

function pageOf(index: number): number {
  return Math.floor(index / PAGE_SIZE);
}

function pageQuery(
  filter: FrameFilter,
  page: number,
  sort: FrameSort | undefined,
): FetchQueryOptions<Outputs['frames']['page']> {
  const view = { filter, sort, runId: runInView(filter, sort) };
  return {
    queryKey: ['frames', view, page],
    queryFn: () => api.frames.page.query({ ...view, offset: page * PAGE_SIZE, limit: PAGE_SIZE }),
    gcTime: 10_000,
  };
}

/** The frames at the positions from `first` to `last` of a filter, as far as it goes. */
export async function framesAt(
  filter: FrameFilter,
  first: number,
  last: number,
  sort?: FrameSort,
): Promise<FrameSummary[]> {
  const frames: FrameSummary[] = [];
  for (const page of span(pageOf(first), pageOf(last))) {
    frames.push(...(await queryClient.fetchQuery(pageQuery(filter, page, sort))).frames);
  }
  return frames.slice(first % PAGE_SIZE, (first % PAGE_SIZE) + last - first + 1);
}

/** Loads the pages that hold some positions; a frame is undefined until its page is there. */
export function useFramesAt(
  filter: FrameFilter,
  first: number,
  last: number,
  sort?: FrameSort,
): (index: number) => FrameSummary | undefined {
  const pages = useQueries({
    queries: span(pageOf(first), pageOf(Math.max(first, last))).map((page) => pageQuery(filter, page, sort)),
  });
  return (index) => pages[pageOf(index) - pageOf(first)]?.data?.frames[index % PAGE_SIZE];
}
