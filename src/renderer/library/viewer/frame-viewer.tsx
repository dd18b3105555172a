import { useState, type ReactElement } from 'react';
import { Alert, Button, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconCheck, IconLayoutGrid } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../../contracts/library.ts';
import { trpc } from '../../api/client.ts';
import { frameName } from '../../app/format.ts';
import { overlaysOf } from '../../canvas/faces.ts';
import { FrameCanvas } from '../../canvas/frame-canvas.tsx';
import { LABEL_LOOK, runLooks } from '../../canvas/looks.ts';
import { Stepper } from '../../canvas/stepper.tsx';
import { Problem } from '../../forms/problem.tsx';
import { useShortcuts } from '../../forms/shortcuts.ts';
import { StatusBadge } from '../status.tsx';
import { FrameFacts, History, Predictions } from './frame-panels.tsx';
import { useLabelEditor } from './use-label-editor.ts';
import { usePosition, type Position } from './use-position.ts';

interface Props {
  filter: FrameFilter;
  total: number;
  start: Position;
  onClose: (index: number) => void;
}

export function FrameViewer({ filter, total, start, onClose }: Props): ReactElement {
  const [position, step] = usePosition(filter, start);
  const { data: detail, error } = useQuery(
    trpc.frames.get.queryOptions({ frameId: position.frame.id }, { staleTime: 0 }),
  );
  const { data: runs = [] } = useQuery(trpc.runs.list.queryOptions());
  const [shownIds, setShownIds] = useState<number[]>([]);
  const frame = detail ?? position.frame;
  const editor = useLabelEditor(frame);

  const canApprove =
    editor.faces.length > 0 && (editor.status !== 'approved' || (frame.changed && !editor.saving));
  const approve = (): void => (canApprove ? editor.approve() : undefined);
  const close = (): void => onClose(position.index);
  useShortcuts({ A: approve, Escape: close });
  useWindowEvent('beforeunload', (event) => editor.saving && event.preventDefault());

  const shownRuns = runs.filter(({ id }) => shownIds.includes(id));
  const looks = new Map(runLooks(shownRuns).map((look, index) => [shownRuns[index]!.id, look]));
  const overlays = [
    ...(detail?.predictions ?? []).flatMap(({ runId, faces }) =>
      looks.has(runId) ? overlaysOf(`run-${runId}`, faces, looks.get(runId)!) : [],
    ),
    ...overlaysOf('label', editor.faces, LABEL_LOOK, editor.correct),
  ];

  return (
    <>
      <div className="column">
        <div className="bar">
          <Button variant="default" leftSection={<IconLayoutGrid size={15} />} onClick={close}>
            Grid
          </Button>
          <Stepper index={position.index} total={total} onStep={step} />
          <Text size="sm" fw={600} truncate>
            {frameName(frame)}
          </Text>
          <StatusBadge status={editor.status} />
          <Button
            ml="auto"
            color="teal.9"
            leftSection={<IconCheck size={15} />}
            disabled={!canApprove}
            onClick={approve}
          >
            Approve
          </Button>
        </div>
        <Problem error={error} />
        {frame.changed && (
          <Alert color="orange" radius={0}>
            The image has changed since it was labelled. Check the points, then approve or correct them.
          </Alert>
        )}
        <FrameCanvas frame={frame} overlays={overlays} />
        <div className="bar bottom panel">
          <Text size="xs" c="dimmed" truncate>
            Drag a point to correct it. Scroll to zoom, drag to pan. ← → step, A approves, Esc goes back.
          </Text>
          <Text size="xs" ml="auto" component="output">
            {editor.saving && 'Saving…'}
          </Text>
        </div>
      </div>
      <aside className="side right" aria-label="Frame">
        <div className="scrolls">
          <FrameFacts frame={frame} />
          {detail && <Predictions frame={detail} looks={looks} shown={shownIds} onShow={setShownIds} />}
          {detail && <History frame={detail} onRevert={editor.revert} />}
        </div>
      </aside>
    </>
  );
}
