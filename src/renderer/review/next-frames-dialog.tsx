import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { CheckField } from '../forms/fields.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';

export function NextFramesDialog(start: { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  const [name, setName] = useState<string>();
  const model = useModel(name, 'confidence');
  const [count, setCount] = useState<number | undefined>(8);
  const [each, setEach] = useState(false);
  const [ignoreLabels, setIgnoreLabels] = useState(false);
  return (
    <SelectionDialog
      filter={start.filter}
      title="Suggest frames to correct"
      action="Suggest"
      onSubmit={(filter) =>
        api.review.nextFrames
          .mutate({ filter, model: model?.name, count: Number(count), each, ignoreLabels })
          .then(showJob)
      }
      intro="This finds the frames whose correction will most improve the fits to the subject’s other frames."
    >
      <ModelField needs="confidence" model={model} onChange={setName} />
      <OptionalNumber
        label="Frames to suggest"
        required
        min={1}
        max={100}

        defaultValue={count}
        onChange={setCount}
      />
      <CheckField label="That many for each subject" checked={each} onChange={setEach} />
      <CheckField
        label="Choose as if no frame had a label yet"
        checked={ignoreLabels}
        onChange={setIgnoreLabels}
      />
    </SelectionDialog>
  );
}
