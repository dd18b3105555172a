import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';

export function AuditDialog(start: { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  // A model that was trained on these labels has learnt some of their faults.
  const [model, setModel] = useState('face68');
  return (
    <SelectionDialog
      filter={start.filter}
      title="Audit labels"
      action="Audit"
      onSubmit={(filter) => api.review.audit.mutate({ filter, model }).then(showJob)}
      intro="The audit lists the labels that are most likely to be wrong, and changes none. The model may have another scheme. It works best if it was not trained on these frames."
    >
      <ModelField needs="confidence" model={useModel(model, 'confidence')} onChange={setModel} />
    </SelectionDialog>
  );
}
