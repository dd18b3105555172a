import type { ReactElement } from 'react';
import { Group, MultiSelect } from '@mantine/core';
import { opiumOptions, type AdaptOptions } from '../../contracts/model-jobs.ts';
import { span } from '../../core/shapes/scheme.ts';
import { OptionalNumber } from '../forms/optional-number.tsx';

export type Method = AdaptOptions['method'];
export type OpiumChoices = Partial<Pick<AdaptOptions, 'stages' | 'c' | 'alpha'>>;

export const METHODS: Record<Method, { label: string; description: string }> = {
  auto: {
    label: 'Auto',
    description: 'Learns from the labels that there are, and from good frames without any.',
  },
  'opium-light': {
    label: 'OPIUM-Light',
    description: 'Learns from its own fits, by a fixed step. Reads no label.',
  },
  opium: { label: 'OPIUM', description: 'Learns from its own fits, by the exact update. Reads no label.' },
  'opium-dynamic': {
    label: 'OPIUM-Dynamic',
    description: 'Like OPIUM, but newer frames weigh more. Reads no label.',
  },
};

const DEFAULTS = opiumOptions.parse({});

interface Props {
  method: Exclude<Method, 'auto'>;
  /** K of the model to adapt. */
  stageCount: number;
  value: OpiumChoices;
  onChange: (change: OpiumChoices) => void;
}

export function OpiumFields({ method, stageCount, value, onChange }: Props): ReactElement {
  return (
    <Group grow align="flex-start" gap="xs">
      <MultiSelect
        label="Stages to adapt"
        placeholder={value.stages ? undefined : 'The last but one'}
        data={span(1, stageCount)}
        value={value.stages ?? []}
        onChange={(stages) =>
          onChange({ stages: stages.length > 0 ? stages.toSorted((a, b) => a - b) : undefined })
        }
      />
      {method === 'opium-light' && (
        <OptionalNumber
          label="Step constant (c)"
          allowDecimal
          min={0}
          placeholder={String(DEFAULTS.c)}
          defaultValue={value.c}
          onChange={(c) => onChange({ c })}
        />
      )}
      {method === 'opium-dynamic' && (
        <OptionalNumber
          label="Weight of the newest frame (α)"
          allowDecimal
          min={1}
          max={1.99}
          placeholder={String(DEFAULTS.alpha)}
          defaultValue={value.alpha}
          onChange={(alpha) => onChange({ alpha })}
        />
      )}
    </Group>
  );
}
