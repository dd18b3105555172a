import type { ReactElement } from 'react';
import { Button, Checkbox, Group, Text } from '@mantine/core';
import { api, type FrameDetail, type FrameSummary } from '../../api/client.ts';
import { useAction } from '../../api/use-action.ts';
import { Facts, Heading } from '../../app/facts.tsx';
import { moment } from '../../app/format.ts';
import { MarkerIcon } from '../../canvas/marker-icon.tsx';
import type { Look } from '../../canvas/markers.ts';
import { useDialog } from '../../forms/dialogs.tsx';
import { TrackDialog } from '../../models/track-dialog.tsx';
import { StatusIcon } from '../status.tsx';

type Version = FrameDetail['history'][number];

const ACTIONS: Record<Version['action'], string> = {
  import: 'Imported',
  accept: 'Taken from a run',
  edit: 'Corrected',
  approve: 'Approved',
  revert: 'Reverted',
  resolve: 'Conflict settled',
  undo: 'Undone',
  redo: 'Redone',
};

export function FrameFacts({ frame }: { frame: FrameSummary }): ReactElement {
  const schemes = new Set(frame.faces.map(({ landmarks }) => landmarks?.scheme ?? 'box only'));
  return (
    <section className="section">
      <Heading>Frame</Heading>
      <Facts
        labelWidth={84}
        facts={[
          ['Dataset', frame.dataset],
          ['Subject', frame.subject],
          ['Sequence', frame.sequence],
          ['Split', frame.split],
          ['Scheme', [...schemes].join(', ')],
          ['Faces', frame.faces.length > 1 && frame.faces.length],
          ['Tags', frame.tags.join(', ')],
          ['Excluded', frame.excluded && 'Yes'],
          ...Object.entries(frame.groups),
          ...Object.entries(frame.metadata).map(([name, value]) => [name, String(value)] as const),
        ]}
      />
    </section>
  );
}

interface PredictionsProps {
  frame: FrameDetail;
  looks: ReadonlyMap<number, Look>;
  shown: number[];
  onShow: (runIds: number[]) => void;
}

export function Predictions({ frame, looks, shown, onShow }: PredictionsProps): ReactElement {
  const open = useDialog();
  const act = useAction();
  const filter = { frameIds: [frame.id], excluded: frame.excluded ? ('show' as const) : undefined };
  return (
    <section className="section">
      <Heading>Runs</Heading>
      {frame.predictions.map(({ runId, run, faces }) => (
        <Group key={runId} gap={6} wrap="nowrap">
          <Checkbox
            className="wraps"
            flex={1}
            label={faces.length > 0 ? run : `${run} (no face)`}
            checked={shown.includes(runId)}
            onChange={(event) =>
              onShow(event.currentTarget.checked ? [...shown, runId] : shown.filter((id) => id !== runId))
            }
          />
          {looks.has(runId) && <MarkerIcon {...looks.get(runId)!} />}
          {frame.labelId === null && faces.length > 0 && (
            <Button
              size="compact-xs"
              variant="light"
              flex="none"
              onClick={() => act(() => api.runs.accept.mutate({ runId, filter }))}
            >
              Use as label
            </Button>
          )}
        </Group>
      ))}
      <Button variant="default" onClick={() => open((dialog) => <TrackDialog {...dialog} filter={filter} />)}>
        Track this frame…
      </Button>
    </section>
  );
}

export function History({
  frame,
  onRevert,
}: {
  frame: FrameDetail;
  onRevert: (version: Version) => void;
}): ReactElement {
  return (
    <section className="section" aria-label="History">
      <Heading>History</Heading>
      {frame.history.length === 0 && (
        <Text size="xs" c="dimmed">
          No label yet. Track the frame, and use a run’s points as its label.
        </Text>
      )}
      {frame.history.map((version) => (
        <Group key={version.id} gap={8} wrap="nowrap">
          <StatusIcon status={version.kind} />
          <Text size="xs" flex={1} className="wraps">
            {ACTIONS[version.action]}
            {version.note && ` (${version.note})`}
            <Text component="span" display="block" inherit c="dimmed" title={`Version ${version.id}`}>
              {version.author}, {moment(version.createdAt)}
            </Text>
          </Text>
          {version.id === frame.labelId ? (
            <Text size="xs" c="dimmed" px={7}>
              Current
            </Text>
          ) : (
            <Button
              size="compact-xs"
              variant="subtle"
              aria-label={`Revert to version ${version.id}`}
              onClick={() => onRevert(version)}
            >
              Revert
            </Button>
          )}
        </Group>
      ))}
    </section>
  );
}
