import { Group, Switch } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { ReactElement } from 'react';
import { experimentOptions, type ExperimentRequest } from '../../contracts/experiment.ts';
import { IMAGE_COUNTS } from '../../core/experiment/sampling.ts';
import { INCLUDE_SEEN_LABEL } from '../../core/metrics/seen-counter.ts';
import { api } from '../api/client.ts';
import { FieldRow, SelectField } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { BoxesField } from '../models/boxes-field.tsx';
import { AutoFields, MethodField, useTeacher, type AutoChoices } from '../models/method-fields.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { OpiumFields, opiumProblem, opiumSettings } from '../models/opium-fields.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';

const DEFAULTS = experimentOptions.parse({});

export interface ExperimentStart extends Pick<ExperimentRequest, 'filter' | 'teacher' | 'boxes'> {
  model?: string;
  options?: Partial<ExperimentRequest['options']>;
}

interface Props {
  /** What the form opens with. */
  start: ExperimentStart;
  onStarted: (job: { jobId: number }) => void;
}

export function ExperimentDialog({ start, onStarted }: Props): ReactElement {
  const [{ filter, boxes, model: ref }, choose] = useSetState(start);
  const [options, setOptions] = useSetState<Partial<ExperimentRequest['options']>>(start.options ?? {});
  const { method, maxImages, includeSeen = false } = { ...DEFAULTS, ...options };
  const [auto, setAuto] = useSetState<AutoChoices>({
    labels: start.options?.labels,
    teacher: start.teacher,
  });
  const named = useModel(ref);
  // An earlier experiment's model may be gone, or a compared one unsuited, and no other may silently take its place.
  const model = named?.capabilities.includes('adapt') ? named : undefined;
  const teacher = useTeacher(model, auto, filter);
  const { stages, c, alpha, ...common } = options;
  const settings = { ...common, ...opiumSettings(method, { stages, c, alpha }), labels: auto.labels };
  const request = { filter, boxes, teacher, options: settings };
  return (
    <FormDialog
      title="Run the experiment"
      action="Run"
      width={600}
      disabled={!model || Boolean(opiumProblem(method, model.card.stages, options))}
      onSubmit={() => api.experiments.run.mutate({ ...request, model: model!.ref }).then(onStarted)}
    >
      <SelectionPicker labelled filter={filter} onChange={(next) => choose({ filter: next })} />
      <FieldRow>
        <ModelField
          needs="adapt"
          description={
            named && !model ? `${named.name} cannot be personalised. Choose another model.` : undefined
          }
          model={model}
          onChange={(next) => choose({ model: next })}
        />
        <MethodField method={method} onChange={(next) => setOptions({ method: next })} />
      </FieldRow>
      {method === 'auto' && <AutoFields base={model} filter={filter} value={auto} onChange={setAuto} />}
      <Switch
        label={INCLUDE_SEEN_LABEL}
        description="Subjects that the model or its teacher was trained on make the scores optimistic, and are otherwise left out."
        checked={includeSeen}
        onChange={(event) => setOptions({ includeSeen: event.currentTarget.checked })}
      />
      <MoreOptions title="Options">
        <Group grow gap="xs">
          <OptionalNumber
            label="Frames a sequence"
            placeholder={String(DEFAULTS.frames)}
            min={1}
            defaultValue={options.frames}
            onChange={(frames) => setOptions({ frames })}
          />
          <SelectField
            label="Largest τ"
            data={IMAGE_COUNTS.slice(1)}
            value={IMAGE_COUNTS.findLast((count) => count <= maxImages)}
            onChange={(next) => setOptions({ maxImages: next })}
          />
          <OptionalNumber
            label="Seed"
            placeholder={String(DEFAULTS.seed)}
            min={0}
            defaultValue={options.seed}
            onChange={(seed) => setOptions({ seed })}
          />
        </Group>
        {method !== 'auto' && model && (
          <OpiumFields method={method} stageCount={model.card.stages} value={options} onChange={setOptions} />
        )}
        <BoxesField value={boxes} onChange={(next) => choose({ boxes: next })} />
      </MoreOptions>
    </FormDialog>
  );
}
