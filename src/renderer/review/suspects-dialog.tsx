import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { count } from '../../core/wording.ts';
import { runAction } from '../api/actions.ts';
import { api, trpc } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { frameName } from '../app/format.ts';
import { Note } from '../app/layout.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { ReportDialog } from '../forms/report-dialog.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import { AuditDialog } from './audit-dialog.tsx';
import { FrameRow } from './frame-row.tsx';

type Shown = 'open' | 'dismissed';

function Suspects({ state, total }: { state: Shown; total: number }): ReactElement {
  const { page, pager } = usePaging(20);
  const { data, error } = useQuery(trpc.review.suspects.queryOptions({ ...page, state }, KEEP_LAST));
  const verb = state === 'open' ? 'Dismiss' : 'Restore';
  return (
    <>
      <ErrorAlert error={error} />
      <Stack component="ol" aria-label="Suspects" gap={6} m={0} p={0}>
        {data?.map(({ id, frame, score, reason }, i) => (
          <FrameRow
            key={id}
            rank={page.offset + i + 1}
            frame={frame}
            reason={reason}
            filter={{ datasetIds: [frame.datasetId] }}
          >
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
