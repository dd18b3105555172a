import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../../contracts/library.ts';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { acceptRun } from '../../models/accept-run.ts';
import { RunField } from '../../selection/run-field.tsx';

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
