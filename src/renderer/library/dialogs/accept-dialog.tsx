import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../../contracts/library.ts';
import { counted } from '../../../core/wording.ts';
import { announce, api } from '../../api/client.ts';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { RunField } from '../../selection/run-field.tsx';

/** Frames that have a label keep it. */
export async function acceptRun(runId: number, filter?: FrameFilter): Promise<void> {
  announce(`Gave predicted labels to ${counted(await api.runs.accept.mutate({ runId, filter }), 'frame')}.`);
}

interface Props {
  filter: FrameFilter;
  target: string;
}

export function AcceptDialog({ filter, target }: Props): ReactElement {
  const [runId, setRunId] = useState<number>();
  return (
    <FormDialog
      title={`Label ${target} from a run`}
      action="Label"
      disabled={!runId}
      onSubmit={() => acceptRun(runId!, filter)}
      intro="Frames that have no label get the run’s faces as predicted labels. The other frames keep their labels."
    >
      <RunField label="Run" value={runId} onChange={setRunId} />
    </FormDialog>
  );
}
