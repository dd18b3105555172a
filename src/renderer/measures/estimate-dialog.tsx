import { useState, type ReactElement } from 'react';
import { Checkbox, Text } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import type { PoseMethod } from '../../contracts/pose-job.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { MethodSelect } from './method-select.tsx';

export function EstimateDialog({
  onClose,
  ...start
}: DialogProps & { filter: FrameFilter; method?: PoseMethod }): ReactElement {
  const { showJob } = useStudio();
  const [filter, setFilter] = useState(start.filter);
  const [method, setMethod] = useState(start.method ?? 'auto');
  const [again, setAgain] = useState(false);
  return (
    <FormDialog
      title="Estimate head pose"
      action="Estimate"
      width={560}
      onClose={onClose}
      onSubmit={() => api.poses.estimate.mutate({ filter, method, again }).then(showJob)}
    >
      <Text size="sm">
        Finds the angles and class of the largest head in each frame, with no need of labels. A dataset’s own
        angles stay as they are.
      </Text>
      <SelectionPicker filter={filter} onChange={setFilter} />
      <MethodSelect label="Method" value={method} onChange={setMethod} />
      <Checkbox
        label="Replace this method’s earlier estimates"
        checked={again}
        onChange={(event) => setAgain(event.currentTarget.checked)}
      />
    </FormDialog>
  );
}
