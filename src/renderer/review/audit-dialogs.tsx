import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { DEFAULT_MODEL } from '../../contracts/models.ts';
import { count } from '../../core/wording.ts';
import { api, runAction, trpc } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { frameName } from '../app/format.ts';
import { ErrorAlert, Note } from '../app/layout.tsx';
import { ReportDialog, openDialog } from '../forms/dialogs.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';
import { FrameRow } from './frame-row.tsx';

type Shown = 'open' | 'dismissed';

export function AuditDialog(start: { filter: FrameFilter }): ReactElement {
  // A model that was trained on these labels has learnt some of their faults.
  const [model, setModel] = useState(DEFAULT_MODEL);
  return (
    <SelectionDialog
      filter={start.filter}
      title="Audit labels"
      action="Audit"
      onSubmit={(filter) => api.review.audit.mutate({ filter, model })}
      intro="The audit lists the labels that are most likely to be wrong, and changes none. The model may have another scheme. It works best if it was not trained on these frames."
    >
      <ModelField needs="confidence" model={useModel(model, 'confidence')} onChange={setModel} />
    </SelectionDialog>
  );
}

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
