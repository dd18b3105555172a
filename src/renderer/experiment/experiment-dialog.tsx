import type { ReactElement } from 'react';
import { Group, Select } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { experimentOptions, type ExperimentRequest } from '../../contracts/experiment.ts';
import { IMAGE_COUNTS } from '../../core/experiment/plan.ts';
import { api } from '../api/client.ts';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { BoxesField } from '../models/boxes-field.tsx';
import { LabelsField, MethodField } from '../models/method-field.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { OpiumFields } from '../models/opium-fields.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';

const DEFAULTS = experimentOptions.parse({});

export interface ExperimentStart extends Pick<ExperimentRequest, 'filter' | 'boxes'> {
  model?: string;
  options?: Partial<ExperimentRequest['options']>;
}

interface Props extends DialogProps {
  /** What the form opens with. */
  start: ExperimentStart;
  onStarted: (job: { jobId: number }) => void;
}

export function ExperimentDialog({ start, onStarted, onClose }: Props): ReactElement {
  const [{ filter, boxes, model: name }, choose] = useSetState(start);
  const [options, setOptions] = useSetState<Partial<ExperimentRequest['options']>>(start.options ?? {});
  const { method, labels, maxImages } = { ...DEFAULTS, ...options };
  const fallback = useModel(name);
  // An earlier experiment's model may be gone, and no other may silently take its place.
  const model = name === undefined || fallback?.name === name ? fallback : undefined;
  return (
    <FormDialog
      title="Run the experiment"
      action="Run"
      width={600}
      disabled={!model}
      onClose={onClose}
      onSubmit={() =>
        api.experiments.run.mutate({ filter, model: model!.name, options, boxes }).then(onStarted)
      }
    >
      <SelectionPicker labelled filter={filter} onChange={(next) => choose({ filter: next })} />
      <Group grow align="flex-start" gap="xs">
        <ModelField model={model} onChange={(next) => choose({ model: next })} />
        <MethodField method={method} onChange={(next) => setOptions({ method: next })} />
      </Group>
      {method === 'auto' && <LabelsField labels={labels} onChange={(next) => setOptions({ labels: next })} />}
      <MoreOptions title="Options">
        <Group grow gap="xs">
          <OptionalNumber
            label="Frames a sequence"
            placeholder={String(DEFAULTS.frames)}
            min={1}
            defaultValue={options.frames}
            onChange={(frames) => setOptions({ frames })}
          />
          <Select
            label="Largest τ"
            allowDeselect={false}
            data={IMAGE_COUNTS.slice(1)}
            value={IMAGE_COUNTS.findLast((count) => count <= maxImages)}
            onChange={(next) => setOptions({ maxImages: next! })}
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
