import type { ReactElement } from 'react';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { Problem } from '../forms/problem.tsx';
import { FirstStart } from '../start/first-start.tsx';
import { FrameBrowser } from './frame-browser.tsx';
import { LibraryTree } from './tree/library-tree.tsx';

export function LibraryScreen(): ReactElement {
  const { data: datasets, error } = useQuery(trpc.datasets.list.queryOptions());
  if (!datasets) return <Problem error={error} />;
  if (datasets.length === 0) return <FirstStart />;
  return (
    <>
      <LibraryTree datasets={datasets} />
      <FrameBrowser />
    </>
  );
}
