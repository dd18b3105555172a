import { useState, type ReactElement } from 'react';
import { Checkbox, Text } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';

export function NextFramesDialog(start: { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  const [filter, setFilter] = useState(start.filter);
  const [name, setName] = useState<string>();
  const model = useModel(name, 'confidence');
  const [count, setCount] = useState<number | undefined>(8);
  const [each, setEach] = useState(false);
  const [ignoreLabels, setIgnoreLabels] = useState(false);
  return (
    <FormDialog
      title="Suggest frames to correct"
      action="Suggest"
      width={560}
      onSubmit={() =>
        api.review.nextFrames
          .mutate({ filter, model: model?.name, count: Number(count), each, ignoreLabels })
          .then(showJob)
      }
    >
      <Text size="sm">
        This finds the frames whose correction will most improve the fits to the subject’s other frames.
      </Text>
      <SelectionPicker filter={filter} onChange={setFilter} />
      <ModelField needs="confidence" model={model} onChange={setName} />
      <OptionalNumber
        label="Frames to suggest"
        required
        min={1}
        max={100}

        defaultValue={count}
        onChange={setCount}
      />
      <Checkbox
        label="That many for each subject"
        checked={each}
        onChange={(event) => setEach(event.currentTarget.checked)}
      />
      <Checkbox
        label="Choose as if no frame had a label yet"
        checked={ignoreLabels}
        onChange={(event) => setIgnoreLabels(event.currentTarget.checked)}
      />
    </FormDialog>
  );
}
