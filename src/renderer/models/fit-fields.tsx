import type { ReactElement, ReactNode } from 'react';
import { Group, TextInput } from '@mantine/core';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { BoxesField } from './boxes-field.tsx';

export interface FitChoices {
  name?: string;
  repeats?: number;
  boxes?: string;
}

interface Props {
  nameLabel: string;
  value: FitChoices;
  onChange: (change: FitChoices) => void;
  children?: ReactNode;
}

/** The options that adapting and tracking share. */
export function FitFields({ nameLabel, value, onChange, children }: Props): ReactElement {
  return (
    <MoreOptions title="Options">
      <Group grow gap="xs">
        <TextInput
          label={nameLabel}
          placeholder="Automatic"
          onChange={(event) => onChange({ name: event.currentTarget.value.trim() || undefined })}
        />
        <OptionalNumber
          label="Repeats (J)"
          placeholder="As the model"
          min={1}
          max={16}
          onChange={(repeats) => onChange({ repeats })}
        />
        {children}
      </Group>
      <BoxesField value={value.boxes} onChange={(boxes) => onChange({ boxes })} />
    </MoreOptions>
  );
}
