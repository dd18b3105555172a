import { Button, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { counted, percent } from '../../core/wording.ts';
import { trpc, type Job } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { useLeaveFor } from '../forms/dialogs.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { ReportDialog } from '../forms/report-dialog.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import { StatusBadge } from '../library/status.tsx';
import { FrameRow } from './frame-row.tsx';

type Picks = NonNullable<Extract<Job, { kind: 'nextFrames' }>['result']>['picks'];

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
          const reason = `It represents ${counted(standsFor, 'frame')}, and its expected error is ${percent(expected, 1)}.`;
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
