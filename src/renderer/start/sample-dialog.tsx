import { SimpleGrid } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { ReactElement } from 'react';
import { sampleLabSettings } from '../../contracts/synthesis.ts';
import type { TaskInput } from '../../contracts/tasks.ts';
import { api } from '../api/client.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';

const FIELDS = [
  ['subjects', 'Subjects'],
  ['clips', 'Clips for each subject'],
  ['frames', 'Frames in each clip'],
  ['seed', 'Seed'],
] as const;

export function SampleDialog(): ReactElement {
  const [settings, change] = useSetState<TaskInput<'sampleLab'>>({});
  return (
    <FormDialog
      title="Build the sample lab"
      action="Build"
      onSubmit={() => api.datasets.sampleLab.mutate(settings)}
      intro="This makes invented people with exact labels, a personal model and runs to compare. A sample dataset that is already here keeps its frames."
    >
      <SimpleGrid cols={2} spacing="xs">
        {FIELDS.map(([name, label]) => (
          <OptionalNumber
            key={name}
            label={label}
            placeholder={String(sampleLabSettings[name].usual)}
            min={sampleLabSettings[name].least}
            max={sampleLabSettings[name].most}
            onChange={(value) => change({ [name]: value })}
          />
        ))}
      </SimpleGrid>
    </FormDialog>
  );
}
