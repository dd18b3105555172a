import type { ReactElement } from 'react';
import { Alert, Group, Select } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { onlineOptions, opiumMethods, type OnlineOptions } from '../../contracts/model-jobs.ts';
import { api, trpc } from '../api/client.ts';
import { counted } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { FitFields, type FitChoices } from './fit-fields.tsx';
import { ModelField, useModel } from './model-field.tsx';
import { METHODS, OpiumFields, type OpiumChoices } from './opium-fields.tsx';

const RESET_PERIOD = onlineOptions.shape.resetPeriod.parse(undefined);

interface Choices extends FitChoices {
  filter: FrameFilter;
  model?: string;
  method?: OnlineOptions['method'];
  resetPeriod?: number;
}

export function TrackDialog({
  onClose,
  ...start
}: DialogProps & Pick<Choices, 'filter' | 'model'>): ReactElement {
  const { showJob } = useStudio();
  const [choices, choose] = useSetState<Choices>(start);
  const [opium, setOpium] = useSetState<OpiumChoices>({});
  const { filter, method, resetPeriod, repeats, name, boxes } = choices;
  const model = useModel(choices.model);
  const { data: seen } = useQuery(
    trpc.models.seenSubjects.queryOptions({ model: model?.name ?? '', filter }, { enabled: Boolean(model) }),
  );
  const options = { repeats, online: method && { method, resetPeriod, ...opium } };
  return (
    <FormDialog
      title="Track"
      action="Track"
      width={600}
      disabled={!model}
      onClose={onClose}
      onSubmit={() =>
        api.runs.track.mutate({ filter, model: model!.name, name, options, boxes }).then(showJob)
      }
    >
      <SelectionPicker filter={filter} onChange={(next) => choose({ filter: next })} />
      <Group grow align="flex-start" gap="xs">
        <ModelField model={model} onChange={(next) => choose({ model: next })} />
        <Select
          label="Adapt while tracking"
          placeholder="No"
          clearable
          description={method && METHODS[method].description}
          data={opiumMethods.map((value) => ({ value, label: METHODS[value].label }))}
          value={method ?? null}
          onChange={(next) => choose({ method: next ?? undefined })}
        />
      </Group>
      {method && model && (
        <>
          <OpiumFields method={method} stageCount={model.card.stages} value={opium} onChange={setOpium} />
          <OptionalNumber
            label="Reset period"
            description="The model goes back to what it was after this many frames, and for each new subject."
            placeholder={String(RESET_PERIOD)}
            min={1}
            defaultValue={resetPeriod}
            onChange={(next) => choose({ resetPeriod: next })}
          />
        </>
      )}
      {Boolean(seen?.trainedOn.length) && (
        <Alert color="yellow">
          The model was trained on {counted(seen!.trainedOn.length, 'subject')} here, so its scores will
          flatter it.
        </Alert>
      )}
      <FitFields nameLabel="Run name" value={choices} onChange={choose} />
    </FormDialog>
  );
}
