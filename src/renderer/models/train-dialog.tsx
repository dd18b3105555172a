import { useState, type ReactElement } from 'react';
import { Alert, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trainOptions } from '../../contracts/model-jobs.ts';
import { isAamPreset } from '../../core/aam/presets.ts';
import { api, trpc } from '../api/client.ts';
import { abridged, freeName } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { SelectionPicker } from '../selection/selection-picker.tsx';
import { BoxesField } from './boxes-field.tsx';
import { useModels } from './model-field.tsx';
import { TrainFields } from './train-fields.tsx';

/** Unless the user has picked subjects or frames, a `train` split is what they mean. */
function useTrainingFilter(given: FrameFilter): FrameFilter {
  const { data: facets } = useQuery(trpc.frames.facets.queryOptions({ filter: given }));
  const picked = given.splits ?? given.subjectIds ?? given.frameIds;
  return !picked && facets?.splits.includes('train') ? { ...given, splits: ['train'] } : given;
}

export function TrainDialog({ onClose, ...start }: DialogProps & { filter: FrameFilter }): ReactElement {
  const { showJob } = useStudio();
  const suggested = useTrainingFilter(start.filter);
  const [chosen, setFilter] = useState<FrameFilter>();
  const [options, setOptions] = useSetState(trainOptions.parse({}));
  const [typedName, setName] = useState<string>();
  const [chosenBoxes, setBoxes] = useState<string>();
  const takesBoxes = !isAamPreset(options.preset);
  const boxes = takesBoxes ? chosenBoxes : undefined;
  const filter = chosen ?? suggested;

  const models = useModels();
  const { data: everyone } = useQuery(trpc.subjects.list.queryOptions({ filter: { labelled: true } }));
  const { data: subjects } = useQuery(
    trpc.subjects.list.queryOptions({ filter: { ...filter, labelled: true } }),
  );
  const { data: frames } = useQuery(
    trpc.frames.count.queryOptions({ filter: { ...filter, labelled: true } }),
  );
  const heldOut = subjects?.filter(({ split }) => split === 'test').map((subject) => subject.name) ?? [];
  const name = typedName ?? freeName(`${subjects?.[0]?.dataset ?? 'model'} ${options.preset}`, models);

  return (
    <FormDialog
      title="Train a model"
      action="Train"
      width={620}
      disabled={!name.trim() || frames === 0}
      onClose={onClose}
      onSubmit={() => api.models.train.mutate({ name, filter, options, boxes }).then(showJob)}
    >
      <SelectionPicker labelled filter={filter} onChange={setFilter} />
      {frames === 0 && (
        <Alert color="yellow">
          Training needs labels that were imported, corrected or approved. A model’s own predictions do not
          count.
        </Alert>
      )}
      {heldOut.length === 0 && Boolean(subjects?.length) && subjects?.length === everyone?.length && (
        <Alert color="yellow">
          This uses every labelled subject, which leaves nobody new to adapt to or to score on. Pick some of
          them, or split the dataset first.
        </Alert>
      )}
      {heldOut.length > 0 && (
        <Alert color="yellow">This includes subjects of the test split: {abridged(heldOut)}.</Alert>
      )}
      <TextInput
        label="Model name"
        error={models.some((model) => model.name === name.trim()) && 'A model has this name.'}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <TrainFields value={options} onChange={setOptions}>
        {takesBoxes && <BoxesField value={boxes} onChange={setBoxes} />}
      </TrainFields>
    </FormDialog>
  );
}
