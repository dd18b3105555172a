import { Button, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { counted, percent } from '../../core/wording.ts';
import { api, trpc, type Job } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { ReportDialog, useLeaveFor } from '../forms/dialogs.tsx';
import { CheckField } from '../forms/fields.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import { StatusBadge } from '../library/status.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';
import { FrameRow } from './frame-row.tsx';

type Picks = NonNullable<Extract<Job, { kind: 'nextFrames' }>['result']>['picks'];

export function NextFramesDialog(start: { filter: FrameFilter }): ReactElement {
  const [name, setName] = useState<string>();
  const model = useModel(name, 'confidence');
  const [count, setCount] = useState<number | undefined>(8);
  const [each, setEach] = useState(false);
  const [ignoreLabels, setIgnoreLabels] = useState(false);
  return (
    <SelectionDialog
      filter={start.filter}
      title="Suggest frames to correct"
      action="Suggest"
      onSubmit={(filter) =>
        api.review.nextFrames.mutate({ filter, model: model?.name, count: Number(count), each, ignoreLabels })
      }
      intro="This finds the frames whose correction will most improve the fits to the subject’s other frames."
    >
      <ModelField needs="confidence" model={model} onChange={setName} />
      <OptionalNumber
        label="Frames to suggest"
        required
        min={1}
        max={100}

        defaultValue={count}
        onChange={setCount}
      />
      <CheckField label="That many for each subject" checked={each} onChange={setEach} />
      <CheckField
        label="Choose as if no frame had a label yet"
        checked={ignoreLabels}
        onChange={setIgnoreLabels}
      />
    </SelectionDialog>
  );
}

export function PicksDialog({ picks }: { picks: Picks }): ReactElement {
  const leaveFor = useLeaveFor();
  const { page, pager } = usePaging(20);
  const shown = picks.slice(page.offset, page.offset + page.limit);
  const { data, error } = useQuery(
    trpc.frames.page.queryOptions({ filter: { frameIds: shown.map(({ id }) => id) } }, KEEP_LAST),
  );
  const filter = { frameIds: picks.map(({ id }) => id) };
  const correct = (): void =>
    leaveFor({ screen: 'annotate', filter, frameId: Math.min(...filter.frameIds), openedAt: Date.now() });
  return (
    <ReportDialog
      title="Frames to correct next"
      width={760}
      actions={<Button onClick={correct}>Correct them</Button>}
    >
      <ErrorAlert error={error} />
      <Stack component="ol" aria-label="Suggested frames" gap={6} m={0} p={0}>
        {shown.map(({ id, standsFor, error: expected }, i) => {
          const frame = data?.frames.find((one) => one.id === id);
          const reason = `It is the most similar pick for ${counted(standsFor, 'frame')}, and its expected error is ${percent(expected, 1)}.`;
          return (
            frame && (
              <FrameRow key={id} rank={page.offset + i + 1} frame={frame} reason={reason} filter={filter}>
                <StatusBadge status={frame.status} />
              </FrameRow>
            )
          );
        })}
      </Stack>
      {pager(picks.length)}
    </ReportDialog>
  );
}
