import { lazy, Suspense, type ReactElement } from 'react';
import { Button, Group, Stack, Text } from '@mantine/core';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { trpc } from '../../api/client.ts';
import { counted, frameName, moment } from '../../app/format.ts';
import { overlaysOf } from '../../canvas/faces.ts';
import { LABEL_LOOK, OTHER_LOOKS } from '../../canvas/looks.ts';
import { MarkerIcon } from '../../canvas/marker-icon.tsx';
import type { DialogProps } from '../../forms/dialogs.tsx';
import { Problem } from '../../forms/problem.tsx';
import { ReportDialog } from '../../forms/report-dialog.tsx';
import { usePaging } from '../../forms/use-paging.tsx';

const FrameCanvas = lazy(async () => ({
  default: (await import('../../canvas/frame-canvas.tsx')).FrameCanvas,
}));

const SIDES = [
  { side: 'ours', action: 'Keep mine', look: LABEL_LOOK },
  { side: 'theirs', action: 'Take theirs', look: OTHER_LOOKS[0]! },
] as const;

export function ConflictsDialog({ onClose }: DialogProps): ReactElement {
  const { page, pager } = usePaging(1);
  const { data, error } = useQuery(
    trpc.conflicts.list.queryOptions(page, { placeholderData: keepPreviousData }),
  );
  const resolution = useMutation(trpc.conflicts.resolve.mutationOptions());
  const conflict = data?.conflicts[0];
  return (
    <ReportDialog
      title={data?.total ? counted(data.total, 'conflict') : 'Conflicts'}
      width={conflict ? 820 : 460}
      onClose={onClose}
    >
      <Problem error={error} />
      {data?.total === 0 && (
        <Text size="sm">
          None. A conflict arises when a colleague’s library is merged in and you both changed a frame.
        </Text>
      )}
      {conflict && (
        <>
          <Text size="sm">
            <b>{frameName(conflict.frame)}</b>. Whichever you choose, both versions stay in its history.
          </Text>
          <Stack h={360}>
            <Suspense>
              <FrameCanvas
                frame={conflict.frame}
                overlays={SIDES.flatMap(({ side, look }) =>
                  overlaysOf(side, conflict[side]?.faces ?? [], look),
                )}
              />
            </Suspense>
          </Stack>
          <Group grow>
            {SIDES.map(({ side, action, look }) => {
              const version = conflict[side];
              return (
                <Group key={side} gap="xs" p="xs" className="outlined">
                  <MarkerIcon {...look} />
                  <Text size="xs" flex={1}>
                    {version ? `${version.author}, ${moment(version.createdAt)}` : 'No label'}
                  </Text>
                  <Button
                    variant="light"
                    disabled={resolution.isPending}
                    onClick={() => resolution.mutate({ conflictId: conflict.id, keep: side })}
                  >
                    {action}
                  </Button>
                </Group>
              );
            })}
          </Group>
        </>
      )}
      {pager(data?.total ?? 0)}
    </ReportDialog>
  );
}
