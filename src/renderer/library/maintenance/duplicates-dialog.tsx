import type { ReactElement } from 'react';
import { Button, Checkbox, Group, Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { counted } from '../../../core/wording.ts';
import { api, trpc, type FrameSummary } from '../../api/client.ts';
import { useMutate } from '../../api/use-action.ts';
import { Heading } from '../../app/facts.tsx';
import { frameName, baseName } from '../../app/format.ts';
import { Thumbnail } from '../../canvas/thumbnail.tsx';
import { useDialog } from '../../forms/dialogs.tsx';
import { ErrorAlert } from '../../forms/error-alert.tsx';
import { ReportDialog } from '../../forms/report-dialog.tsx';
import { usePaging } from '../../forms/use-paging.tsx';
import { DuplicateSearchDialog } from '../dialogs/check-dialogs.tsx';

const SIDE = 118;

function Copy({ frame }: { frame: FrameSummary }): ReactElement {
  const act = useMutate();
  const exclude = (on: boolean): void =>
    act(() =>
      api.frames.mark.mutate({
        filter: { frameIds: [frame.id], excluded: 'show' },
        mark: { kind: 'excluded', on },
      }),
    );
  return (
    <Stack gap={3} w={SIDE} title={`${frame.dataset}/${frameName(frame)}`}>
      <Thumbnail frame={frame} side={SIDE} />
      <Text size="xs" truncate>
        {baseName(frameName(frame))}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {[frame.dataset, frame.subject, frame.split].filter(Boolean).join(' · ')}
      </Text>
      <Checkbox
        label="Exclude"
        aria-label={`Exclude ${frameName(frame)}`}
        checked={frame.excluded}
        onChange={(event) => exclude(event.currentTarget.checked)}
      />
    </Stack>
  );
}

export function DuplicatesDialog(): ReactElement {
  const open = useDialog();
  const { page, pager } = usePaging(6);
  const { data, error } = useQuery(
    trpc.duplicates.list.queryOptions(page, { placeholderData: keepPreviousData }),
  );
  const search = (): void => open(<DuplicateSearchDialog filter={{}} />);
  return (
    <ReportDialog title="Duplicates" width={820} actions={<Button onClick={search}>Find duplicates…</Button>}>
      <ErrorAlert error={error} />
      <Text size="sm">
        {data &&
          (data.total > 0
            ? `The last search found ${counted(data.total, 'group')}.`
            : 'No duplicates are known.')}
      </Text>
      <Group gap="xs" align="stretch">
        {data?.groups.map(({ exact, size, frames }) => (
          <section key={frames[0]!.id} className="section outlined">
            <Heading>
              {size} {exact ? 'exact copies' : 'near copies'}
              {size > frames.length && `, of which the first ${frames.length} are shown`}
            </Heading>
            <Group gap="xs">
              {frames.map((frame) => (
                <Copy key={frame.id} frame={frame} />
              ))}
            </Group>
          </section>
        ))}
      </Group>
      {pager(data?.total ?? 0)}
    </ReportDialog>
  );
}
