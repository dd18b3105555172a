import { Table } from '@mantine/core';
import type { ReactElement } from 'react';
import { count } from '../../core/wording.ts';
import type { Model } from '../api/client.ts';
import { useRuns } from '../api/queries.ts';
import { formatDateTime } from '../app/format.ts';
import { LinkButton, Section } from '../app/layout.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { isRunOf } from './model-field.tsx';
import { RunDialog } from './run-dialog.tsx';

export function ModelRuns({ model }: { model: Model }): ReactElement | null {
  const runs = useRuns();
  const body = runs
    .filter((run) => isRunOf(run, model))
    .map((run) => [
      <LinkButton
        key="name"

        onClick={() => openDialog(<RunDialog run={run} />)}
      >
        {run.name}
      </LinkButton>,
      count(run.frames),
      formatDateTime(run.createdAt),
    ]);
  if (body.length === 0) return null;
  return (
    <Section title="Runs">
      <Table maw={720} data={{ head: ['Run', 'Frames', 'Made'], body }} />
    </Section>
  );
}
