import { useQueries, type FetchQueryOptions } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { span } from '../../core/shapes/scheme.ts';
import { api, queryClient, type FrameSummary, type Outputs } from '../api/client.ts';

const PAGE_SIZE = 100;

function pageOf(index: number): number {
  return Math.floor(index / PAGE_SIZE);
}

function pageQuery(filter: FrameFilter, page: number): FetchQueryOptions<Outputs['frames']['page']> {
  return {
    queryKey: ['frames', filter, page],
    queryFn: () => api.frames.page.query({ filter, offset: page * PAGE_SIZE, limit: PAGE_SIZE }),
    gcTime: 10_000,
  };
}

/** The frames at the positions from `first` to `last` of a filter, as far as it goes. */
export async function framesAt(filter: FrameFilter, first: number, last = first): Promise<FrameSummary[]> {
  const frames: FrameSummary[] = [];
  for (const page of span(pageOf(first), pageOf(last))) {
    frames.push(...(await queryClient.fetchQuery(pageQuery(filter, page))).frames);
  }
  return frames.slice(first % PAGE_SIZE, (first % PAGE_SIZE) + last - first + 1);
}

/** Loads the pages that hold some positions; a frame is undefined until its page is there. */
export function useFramesAt(
  filter: FrameFilter,
  first: number,
  last: number,
): (index: number) => FrameSummary | undefined {
  const pages = useQueries({
    queries: span(pageOf(first), pageOf(Math.max(first, last))).map((page) => pageQuery(filter, page)),
  });
  return (index) => pages[pageOf(index) - pageOf(first)]?.data?.frames[index % PAGE_SIZE];
}
