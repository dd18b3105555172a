import type { ReactElement } from 'react';
import { Anchor, Table } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { trpc, type Model } from '../api/client.ts';
import { Heading } from '../app/facts.tsx';
import { count, formatDateTime } from '../app/format.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { isRunOf } from './model-field.tsx';
import { RunDialog } from './run-dialog.tsx';

export function ModelRuns({ model }: { model: Model }): ReactElement | null {
  const open = useDialog();
  const { data: runs = [] } = useQuery(trpc.runs.list.queryOptions());
  const body = runs
    .filter((run) => isRunOf(run, model))
    .map((run) => [
      <Anchor
        key="name"
        component="button"
        inherit
        ta="left"
        onClick={() => open((dialog) => <RunDialog {...dialog} run={run} />)}
      >
        {run.name}
      </Anchor>,
      count(run.frames),
      formatDateTime(run.createdAt),
    ]);
  if (body.length === 0) return null;
  return (
    <section className="section">
      <Heading>Runs</Heading>
      <Table maw={720} data={{ head: ['Run', 'Frames', 'Made'], body }} />
    </section>
  );
}
