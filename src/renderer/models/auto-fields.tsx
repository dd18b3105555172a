import type { ReactElement } from 'react';
import { Checkbox, Group, Select } from '@mantine/core';
import type { Model } from '../api/client.ts';
import { isPersonal, isSdm, useModels } from './model-field.tsx';

export interface AutoChoices {
  labels?: boolean;
  /** Null once the user has chosen none. */
  teacher?: string | null;
}

/** The teacher that was chosen or, for a `fast` pupil, the library's newest `accurate` model of the same points. */
export function useTeacher(pupil: Model | undefined, { teacher }: AutoChoices): string | undefined {
  const stronger = useModels().find(
    (model) =>
      model.id &&
      !isPersonal(model) &&
      model.card.preset === 'accurate' &&
      model.card.scheme === pupil?.card.scheme,
  );
  if (teacher !== undefined) return teacher ?? undefined;
  return pupil?.card.preset === 'fast' ? stronger?.name : undefined;
}

interface Props {
  pupil: Model | undefined;
  value: AutoChoices;
  onChange: (change: AutoChoices) => void;
}

export function AutoFields({ pupil, value, onChange }: Props): ReactElement {
  const others = useModels().filter((model) => isSdm(model) && !isPersonal(model) && model !== pupil);
  return (
    <Group grow align="flex-start" gap="xs">
      <Select
        label="Teacher"
        description="A stronger model, to label the unlabelled frames."
        placeholder="The model’s own"
        clearable
        clearButtonProps={{ 'aria-label': 'Use the model’s own teacher' }}
        data={others.map(({ name }) => name)}
        value={useTeacher(pupil, value) ?? null}
        onChange={(teacher) => onChange({ teacher })}
      />
      <Checkbox
        mt={28}
        label="Learn from labels"
        description="If not, every frame counts as unlabelled."
        checked={value.labels ?? true}
        onChange={(event) => onChange({ labels: event.currentTarget.checked })}
      />
    </Group>
  );
}
