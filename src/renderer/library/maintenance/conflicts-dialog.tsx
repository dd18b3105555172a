import { Button, Group, List, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Suspense, lazy, type ReactElement } from 'react';
import { LABEL_STYLE, OTHER_STYLES } from '../../../core/report/marker-styles.ts';
import { counted } from '../../../core/wording.ts';
import { announce, api, trpc, type Outputs } from '../../api/client.ts';
import { KEEP_LAST } from '../../api/queries.ts';
import { formatDateTime, frameName } from '../../app/format.ts';
import { ErrorAlert } from '../../app/layout.tsx';
import { MarkerIcon } from '../../canvas/markers.tsx';
import { overlaysOf } from '../../canvas/overlay.ts';
import { ReportDialog } from '../../forms/dialogs.tsx';
import { usePaging } from '../../forms/use-paging.tsx';

const FrameCanvas = lazy(async () => ({
  default: (await import('../../canvas/frame-canvas.tsx')).FrameCanvas,
}));

const SIDES = [
  { side: 'ours', action: 'Keep mine', style: LABEL_STYLE },
  { side: 'theirs', action: 'Take theirs', style: OTHER_STYLES[0]! },
] as const;

function SchemeChoice({
  conflict,
}: {
  conflict: Outputs['conflicts']['list']['schemes'][number];
}): ReactElement {
  const resolution = useMutation({
    mutationFn: (keep: 'ours' | 'theirs') => api.schemes.resolve.mutate({ conflictId: conflict.id, keep }),
    onSuccess: ({ title, version }) =>
      announce(`New labels use version ${version} of ${title}. Convert the older ones in Schemes.`),
  });
  return (
    <>
      <Text size="sm">
        You both changed the scheme <b>{conflict.ours.title}</b>. The one that you choose becomes its next
        version. Labels that were made with the other keep their points until you convert them.
      </Text>
      <Group grow align="stretch">
        {SIDES.map(({ side, action }) => (
          <Stack key={side} gap="xs" p="xs" className="outlined">
            <Text size="sm" fw={600}>
              {side === 'ours' ? 'Yours' : 'Theirs'}, with {counted(conflict[side].pointCount, 'point')}
            </Text>
            <List size="sm" flex={1}>
              {conflict.differences[side].map((phrase) => (
                <List.Item key={phrase}>It {phrase}.</List.Item>
              ))}
            </List>
            <Button variant="light" disabled={resolution.isPending} onClick={() => resolution.mutate(side)}>
              {action}
            </Button>
          </Stack>
        ))}
      </Group>
    </>
  );
}

export function ConflictsDialog(): ReactElement {
  const { page, pager } = usePaging(1);
  const { data, error } = useQuery(trpc.conflicts.list.queryOptions(page, KEEP_LAST));
  const resolution = useMutation(trpc.conflicts.resolve.mutationOptions());
  const [scheme] = data?.schemes ?? [];
  // Schemes come first, since they say what the points of the labels mean.
  const conflict = scheme ? undefined : data?.conflicts[0];
  const total = data && data.total + data.schemes.length;
  return (
    <ReportDialog title={total ? counted(total, 'conflict') : 'Conflicts'} width={total ? 820 : 460}>
      <ErrorAlert error={error} />
      {total === 0 && (
        <Text size="sm">
          There are none. A conflict arises when a colleague’s library is merged in and you both changed a
          frame or a scheme.
        </Text>
      )}
      {scheme && <SchemeChoice conflict={scheme} />}
      {conflict && (
        <>
          <Text size="sm">
            <b>
              {conflict.frame.dataset}/{frameName(conflict.frame)}
            </b>
            . Whichever you choose, both versions stay in its history.
          </Text>
          <Stack h={360}>
            <Suspense>
              <FrameCanvas
                frame={conflict.frame}
                overlays={SIDES.flatMap(({ side, style }) =>
                  overlaysOf(side, conflict[side]?.faces ?? [], style),
                )}
              />
            </Suspense>
          </Stack>
          <Group grow>
            {SIDES.map(({ side, action, style }) => {
              const version = conflict[side];
              return (
                <Group key={side} gap="xs" p="xs" className="outlined">
                  <MarkerIcon {...style} />
                  <Text size="xs" flex={1}>
                    {version ? `${version.author}, ${formatDateTime(version.createdAt)}` : 'No label'}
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
      {!scheme && pager(data?.total ?? 0)}
    </ReportDialog>
  );
}
