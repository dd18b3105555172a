import { useState, type ReactElement } from 'react';
import { Text } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';

export function AuditDialog(start: { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  const [filter, setFilter] = useState(start.filter);
  // A model that was trained on these labels has learnt some of their faults.
  const [model, setModel] = useState('face68');
  return (
    <FormDialog
      title="Audit labels"
      action="Audit"
      width={560}
      onSubmit={() => api.review.audit.mutate({ filter, model }).then(showJob)}
    >
      <Text size="sm">
        The audit lists the labels that are most likely to be wrong, and changes none. The model may have
        another scheme. It works best if it was not trained on these frames.
      </Text>
      <SelectionPicker filter={filter} onChange={setFilter} />
      <ModelField needs="confidence" model={useModel(model, 'confidence')} onChange={setModel} />
    </FormDialog>
  );
}
