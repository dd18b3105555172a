import { Button, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { counted } from '../../../core/wording.ts';
import { api, runAction, trpc, type FrameSummary } from '../../api/client.ts';
import { KEEP_LAST } from '../../api/queries.ts';
import { baseName, frameName } from '../../app/format.ts';
import { ErrorAlert, Heading, Note } from '../../app/layout.tsx';
import { Thumbnail } from '../../canvas/thumbnail.tsx';
import { ReportDialog, openDialog } from '../../forms/dialogs.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { usePaging } from '../../forms/use-paging.tsx';
import { DuplicateSearchDialog } from '../dialogs/check-dialogs.tsx';

const SIDE = 118;

function Copy({ frame }: { frame: FrameSummary }): ReactElement {
  const exclude = (on: boolean): void =>
    runAction(() =>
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
      <Note truncate>{[frame.dataset, frame.subject, frame.split].filter(Boolean).join(' · ')}</Note>
      <CheckField
        label="Exclude"
        aria-label={`Exclude ${frameName(frame)}`}
        checked={frame.excluded}
        onChange={exclude}
      />
    </Stack>
  );
}

export function DuplicatesDialog(): ReactElement {
  const { page, pager } = usePaging(6);
  const { data, error } = useQuery(trpc.duplicates.list.queryOptions(page, KEEP_LAST));
  const search = (): void => openDialog(<DuplicateSearchDialog filter={{}} />);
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
