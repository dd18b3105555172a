import { useState, type ReactElement } from 'react';
import { Text } from '@mantine/core';
import type { FrameFilter } from '../../../contracts/library.ts';
import type { DialogProps } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { acceptRun } from '../../models/accept-run.ts';
import { RunField } from '../../selection/run-field.tsx';

interface Props extends DialogProps {
  filter: FrameFilter;
  target: string;
}

export function AcceptDialog({ filter, target, onClose }: Props): ReactElement {
  const [runId, setRunId] = useState<number>();
  return (
    <FormDialog
      title={`Label ${target} from a run`}
      action="Label"
      disabled={!runId}
      onClose={onClose}
      onSubmit={() => acceptRun(runId!, filter)}
    >
      <Text size="sm">
        Those with no label get the run’s faces, as predicted labels. The others keep theirs.
      </Text>
      <RunField label="Run" value={runId} onChange={setRunId} />
    </FormDialog>
  );
}
