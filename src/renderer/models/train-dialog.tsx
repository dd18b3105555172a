import { useState, type ReactElement } from 'react';
import { Alert, Checkbox, Stack, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trainOptions } from '../../contracts/models.ts';
import { heldOutFrames, isHeldOutSplit } from '../../core/records/held-out-splits.ts';
import { abridged, counted } from '../../core/wording.ts';
import { api, trpc } from '../api/client.ts';
import { freeName } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { isActive, useJobs } from '../jobs/use-jobs.ts';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { BoxesField } from './boxes-field.tsx';
import { useModels } from './model-field.tsx';
import { TrainFields, usePresets } from './train-fields.tsx';

/** The names that waiting and running jobs will give their models. */
function useReservedNames(): { name: string }[] {
  return useJobs()
    .filter(isActive)
    .flatMap((job) => (job.kind === 'train' ? { name: job.request.name } : []));
}

export function TrainDialog(start: { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  const [filter, setFilter] = useState(start.filter);
  const [options, setOptions] = useSetState(trainOptions.parse({}));
  const [typedName, setName] = useState<string>();
  const [chosenBoxes, setBoxes] = useState<string>();
  const takesBoxes = usePresets().some(
    ({ name, options: own }) => name === options.preset && own.includes('boxes'),
  );
  const boxes = takesBoxes ? chosenBoxes : undefined;

  const taken = [...useModels(), ...useReservedNames()];
  const { data: everyone } = useQuery(trpc.subjects.list.queryOptions({ filter: { labelled: true } }));
  const { data: subjects } = useQuery(
    trpc.subjects.list.queryOptions({ filter: { ...filter, labelled: true } }),
  );
  const { data: plan } = useQuery(trpc.models.trainingFrames.queryOptions({ filter }));
  const heldOut = Object.values(plan?.heldOut ?? {}).reduce((sum, frames) => sum + frames, 0);
  const frames = plan && plan.frames + (options.allSplits ? heldOut : 0);
  const namedHeldOut = filter.splits?.filter(isHeldOutSplit) ?? [];
  const name = typedName ?? freeName(`${subjects?.[0]?.dataset ?? 'model'} ${options.preset}`, taken);
  const isTaken = taken.some((model) => model.name === name.trim());

  return (
    <FormDialog
      title="Train a model"
      action="Train"
      width={620}
      disabled={!name.trim() || isTaken || frames === 0}
      onSubmit={() => api.models.train.mutate({ name, filter, options, boxes }).then(showJob)}
    >
      <SelectionPicker labelled filter={filter} onChange={setFilter} />
      {heldOut > 0 && (
        <Alert color={options.allSplits ? 'yellow' : 'blue'}>
          <Stack gap="xs">
            {options.allSplits
              ? 'The model cannot then be scored on its test and validation frames.'
              : `Training uses ${counted(plan!.frames, 'frame')}. It leaves out ${heldOutFrames(plan!.heldOut)}, to keep them for scoring.`}
            <Checkbox
              label="Train on the test and validation splits too"
              checked={options.allSplits ?? false}
              onChange={(event) => setOptions({ allSplits: event.currentTarget.checked || undefined })}
            />
          </Stack>
        </Alert>
      )}
      {frames === 0 && heldOut === 0 && (
        <Alert color="yellow">
          Training needs labels that were imported, corrected or approved. A model’s own predictions do not
          count.
        </Alert>
      )}
      {heldOut === 0 && Boolean(subjects?.length) && subjects?.length === everyone?.length && (
        <Alert color="yellow">
          This uses every labelled subject, which leaves nobody new to adapt to or to score on. Pick some of
          them, or split the dataset first.
        </Alert>
      )}
      {namedHeldOut.length > 0 && (
        <Alert color="yellow">
          You chose the {abridged(namedHeldOut)} split, so the model cannot be scored on it.
        </Alert>
      )}
      <TextInput
        label="Model name"
        error={isTaken && 'A model has this name, or is being trained under it.'}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <TrainFields value={options} onChange={setOptions}>
        {takesBoxes && <BoxesField value={boxes} onChange={setBoxes} />}
      </TrainFields>
    </FormDialog>
  );
}
