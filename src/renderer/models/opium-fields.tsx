import { MultiSelect } from '@mantine/core';
import type { ReactElement } from 'react';
import { opiumOptions, type AdaptOptions } from '../../contracts/models.ts';
import { messageOf } from '../../core/errors.ts';
import { adaptedStages } from '../../core/models/interface/adaptation.ts';
import { span } from '../../core/shapes/scheme.ts';
import { FieldRow } from '../forms/fields.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';

export type Method = AdaptOptions['method'];
export type OpiumChoices = Partial<Pick<AdaptOptions, 'stages' | 'c' | 'alpha'>>;

export const METHODS: Record<Method, { label: string; description: string }> = {
  auto: {
    label: 'Auto',
    description: 'It learns from the labels, and from confident fits to unlabelled frames.',
  },
  'opium-light': {
    label: 'OPIUM-Light',
    description: 'It learns from its own fits with a fixed step size, and uses no labels.',
  },
  opium: {
    label: 'OPIUM',
    description: 'The online pseudoinverse update learns from its own fits, and uses no labels.',
  },
  'opium-dynamic': {
    label: 'OPIUM-Dynamic',
    description: 'It works like OPIUM, but gives newer frames more weight.',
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

/** Leaves out the values that were typed for another method. */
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
    <FieldRow>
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
    </FieldRow>
  );
}
