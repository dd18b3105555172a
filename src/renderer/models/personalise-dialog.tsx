import { useSetState } from '@mantine/hooks';
import type { ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import { CheckField, FieldRow } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { DEFAULT_TAU } from './adapt-dialog.tsx';
import { AutoFields, MethodField, useTeacher, type AutoChoices } from './method-fields.tsx';
import { ModelField, useModel } from './model-field.tsx';
import { OpiumFields, opiumProblem, opiumSettings, type Method, type OpiumChoices } from './opium-fields.tsx';

interface Choices extends AutoChoices {
  filter: FrameFilter;
  model?: string;
  method: Method;
  images?: number;
  compare: boolean;
}

export function PersonaliseDialog(start: Pick<Choices, 'filter' | 'model'>): ReactElement {
  const { showJob } = useStudio();
  const [choices, choose] = useSetState<Choices>({ ...start, method: 'auto', compare: false });
  const [opium, setOpium] = useSetState<OpiumChoices>({});
  const { filter, method, labels, compare } = choices;
  const model = useModel(choices.model);

  const teacher = useTeacher(model, choices, filter);
  const images = choices.images ?? (compare ? DEFAULT_TAU : undefined);
  const options = { method, ...(method === 'auto' ? { labels } : opiumSettings(method, opium)) };
  return (
    <FormDialog
      title="Personalise every subject"
      action="Personalise"
      width={600}
      disabled={!model || Boolean(opiumProblem(method, model.card.stages, opium))}
      onSubmit={() =>
        api.models.personaliseAll
          .mutate({
            filter,
            model: model!.ref,
            ...(method === 'auto' && { teacher }),
            options,
            images,
            compare,
          })
          .then(showJob)
      }
    >
      <SelectionPicker filter={filter} onChange={(next) => choose({ filter: next })} />
      <FieldRow>
        <ModelField needs="adapt" model={model} onChange={(ref) => choose({ model: ref })} />
        <OptionalNumber
          label="Frames of each subject to adapt on (τ)"
          placeholder={compare ? String(DEFAULT_TAU) : 'All'}
          min={0}
          onChange={(next) => choose({ images: next })}
        />
      </FieldRow>
      <MethodField method={method} onChange={(next) => choose({ method: next })} />
      {method === 'auto' ? (
        <AutoFields base={model} filter={filter} value={choices} onChange={choose} />
      ) : (
        model && (
          <OpiumFields method={method} stageCount={model.card.stages} value={opium} onChange={setOpium} />
        )
      )}
      <CheckField
        label="Then track everybody with the model, and with their own"
        description="The two runs can be compared on the frames that were not adapted on, or used as labels."
        checked={compare}
        onChange={(checked) => choose({ compare: checked })}
      />
    </FormDialog>
  );
}
