import type { ReactElement } from 'react';
import { Alert, Group, Select, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { onlineOptions, opiumMethods, type OnlineOptions } from '../../contracts/model-jobs.ts';
import { api, trpc } from '../api/client.ts';
import { counted } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { BoxesField } from './boxes-field.tsx';
import { ModelField, useModel } from './model-field.tsx';
import { METHODS, OpiumFields, type OpiumChoices } from './opium-fields.tsx';

const RESET_PERIOD = onlineOptions.shape.resetPeriod.parse(undefined);

interface Choices {
  filter: FrameFilter;
  model?: string;
  method?: OnlineOptions['method'];
  resetPeriod?: number;
  repeats?: number;
  name?: string;
  boxes?: string;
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
      <MoreOptions title="Options">
        <Group grow gap="xs">
          <TextInput
            label="Run name"
            placeholder="Automatic"
            onChange={(event) => choose({ name: event.currentTarget.value.trim() || undefined })}
          />
          <OptionalNumber
            label="Repeats (J)"
            placeholder="As the model"
            min={1}
            max={16}
            onChange={(next) => choose({ repeats: next })}
          />
        </Group>
        <BoxesField value={boxes} onChange={(next) => choose({ boxes: next })} />
      </MoreOptions>
    </FormDialog>
  );
}
