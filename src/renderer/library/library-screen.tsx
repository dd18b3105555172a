import type { ReactElement } from 'react';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { Welcome } from '../start/welcome.tsx';
import { FrameBrowser } from './frame-browser.tsx';
import { LibraryTree } from './tree/library-tree.tsx';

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
