import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { CheckField, FieldRow } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { DEFAULT_TAU } from './adapt-dialog.tsx';
import { useAdaptation } from './method-fields.tsx';
import { ModelField, useModel } from './model-field.tsx';

export function PersonaliseDialog(start: { filter: FrameFilter; model?: string }): ReactElement {
  const [filter, setFilter] = useState(start.filter);
  const [ref, setRef] = useState(start.model);
  const [typedImages, setImages] = useState<number>();
  const [compare, setCompare] = useState(false);
  const model = useModel(ref);
  const { methodField, fields, valid, teacher, options } = useAdaptation(model, filter);
  const images = typedImages ?? (compare ? DEFAULT_TAU : undefined);
  const submit = (): Promise<unknown> =>
    api.models.personaliseAll.mutate({ filter, model: model!.ref, teacher, options, images, compare });

  return (
    <FormDialog
      title="Personalise every subject"
      action="Personalise"
      width={600}
      disabled={!valid}
      onSubmit={submit}
    >
      <SelectionPicker filter={filter} onChange={setFilter} />
      <FieldRow>
        <ModelField needs="adapt" model={model} onChange={setRef} />
        <OptionalNumber
          label="Frames of each subject to adapt on (τ)"
          placeholder={compare ? String(DEFAULT_TAU) : 'All'}
          min={0}
          onChange={setImages}
        />
      </FieldRow>
      {methodField}
      {fields}
      <CheckField
        label="Then track everybody with the model, and with their own"
        description="The two runs can be compared on the frames that were not adapted on, or used as labels."
        checked={compare}
        onChange={setCompare}
      />
    </FormDialog>
  );
}
