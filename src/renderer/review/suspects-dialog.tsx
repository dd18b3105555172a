import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { count } from '../../core/wording.ts';
import { runAction } from '../api/actions.ts';
import { api, trpc } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { openDialog, useCloseDialog } from '../forms/dialogs.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { ReportDialog } from '../forms/report-dialog.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import { AuditDialog } from './audit-dialog.tsx';
import { FrameRow } from './frame-row.tsx';

type Shown = 'open' | 'dismissed';

function Suspects({ state, total }: { state: Shown; total: number }): ReactElement {
  const close = useCloseDialog();
  const { go } = useStudio();
  const { page, pager } = usePaging(20);
  const { data, error } = useQuery(
    trpc.review.suspects.queryOptions({ ...page, state }, { placeholderData: keepPreviousData }),
  );
  const verb = state === 'open' ? 'Dismiss' : 'Restore';
  return (
    <>
      <ErrorAlert error={error} />
      <Stack component="ol" aria-label="Suspects" gap={6} m={0} p={0}>
        {data?.map(({ id, frame, score, reason }, i) => (
          <FrameRow key={id} rank={page.offset + i + 1} frame={frame} reason={reason}>
            <Note className="figures">score {score.toFixed(1)}</Note>
            <Button
              variant="default"
              flex="none"
              aria-label={`${verb} ${frameName(frame)}`}
              onClick={() =>
                runAction(() => api.review.dismiss.mutate({ suspectId: id, dismissed: state === 'open' }))
              }
            >
              {verb}
            </Button>
            <Button
              variant="light"
              flex="none"
              aria-label={`Open ${frameName(frame)}`}
              onClick={() => {
                close();
                go({
                  screen: 'annotate',
                  filter: { datasetIds: [frame.datasetId] },
                  frameId: frame.id,
                  openedAt: Date.now(),
                });
              }}
            >
              Open
            </Button>
          </FrameRow>
        ))}
      </Stack>
      {pager(total)}
    </>
  );
}

export function SuspectsDialog(): ReactElement {
  const [state, setState] = useState<Shown>('open');
  const { data: counts } = useQuery(trpc.review.counts.queryOptions());
  const audit = (): void => openDialog(<AuditDialog filter={{}} />);
  return (
    <ReportDialog title="Suspect labels" width={880} actions={<Button onClick={audit}>Audit labels…</Button>}>
      {counts && (
        <>
          <Group justify="space-between">
            <SegmentedControl<Shown>
              aria-label="Suspects to show"
              size="xs"
              value={state}
              onChange={setState}
              data={[
                { value: 'open', label: `To review (${count(counts.open)})` },
                { value: 'dismissed', label: `Dismissed (${count(counts.dismissed)})` },
              ]}
            />
            <Note>
              {counts.settled > 0 && `${count(counts.settled)} corrected or excluded since the audit.`}
            </Note>
          </Group>
          {counts[state] === 0 && (
            <Text size="sm">
              {state === 'open' ? 'No suspects are waiting.' : 'None has been dismissed.'}
            </Text>
          )}
          <Suspects key={state} state={state} total={counts[state]} />
        </>
      )}
    </ReportDialog>
  );
}
