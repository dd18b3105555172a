import type { ReactElement } from 'react';
import { Group, MultiSelect } from '@mantine/core';
import { opiumOptions, type AdaptOptions } from '../../contracts/models.ts';
import { messageOf } from '../../core/errors.ts';
import { adaptedStages } from '../../core/models/interface/adaptation.ts';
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

/** Without what was typed in the fields of another method. */
export function opiumSettings(method: Method, { stages, c, alpha }: OpiumChoices): OpiumChoices {
  return { stages, ...(method === 'opium-light' && { c }), ...(method === 'opium-dynamic' && { alpha }) };
}

function numberProblem(value: Pick<OpiumChoices, 'c' | 'alpha'>): string | undefined {
  return opiumOptions.safeParse(value).error?.issues[0]?.message;
}

function stagesProblem(stageCount: number, stages: number[] | undefined): string | undefined {
  try {
    adaptedStages(stageCount, stages);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why the fields' values cannot be used, if they cannot. */
export function opiumProblem(method: Method, stageCount: number, value: OpiumChoices): string | undefined {
  if (method === 'auto') return undefined;
  return stagesProblem(stageCount, value.stages) ?? numberProblem(opiumSettings(method, value));
}

export function OpiumFields({ method, stageCount, value, onChange }: Props): ReactElement {
  return (
    <Group grow align="flex-start" gap="xs">
      <MultiSelect
        label="Stages to adapt"
        placeholder={value.stages ? undefined : 'The last but one'}
        data={span(1, stageCount)}
        error={stagesProblem(stageCount, value.stages)}
        value={value.stages ?? []}
        onChange={(stages) =>
          onChange({ stages: stages.length > 0 ? stages.toSorted((a, b) => a - b) : undefined })
        }
      />
      {method === 'opium-light' && (
        <OptionalNumber
          label="Step constant (c)"
          allowDecimal
          error={numberProblem({ c: value.c })}
          placeholder={String(DEFAULTS.c)}
          defaultValue={value.c}
          onChange={(c) => onChange({ c })}
        />
      )}
      {method === 'opium-dynamic' && (
        <OptionalNumber
          label="Weight of the newest frame (α)"
          allowDecimal
          error={numberProblem({ alpha: value.alpha })}
          placeholder={String(DEFAULTS.alpha)}
          defaultValue={value.alpha}
          onChange={(alpha) => onChange({ alpha })}
        />
      )}
    </Group>
  );
}
