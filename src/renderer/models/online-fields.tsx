import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { onlineOptions, type OnlineOptions } from '../../contracts/model-jobs.ts';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { METHODS } from './opium-fields.tsx';

type Method = OnlineOptions['method'];

const RESET_PERIOD = onlineOptions.shape.resetPeriod.parse(undefined);

interface Props<Value> {
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

export function OnlineMethodField({
  value,
  onChange,
  disabled,
}: Props<Method> & { disabled?: boolean }): ReactElement {
  const methods: readonly Method[] = onlineOptions.shape.method.options;
  const description = disabled ? 'Only a single SDM can.' : value && METHODS[value].description;
  return (
    <Select
      label="Adapt while tracking"
      placeholder="No"
      clearable
      disabled={disabled}
      description={description}
      data={methods.map((method) => ({ value: method, label: METHODS[method].label }))}
      value={value ?? null}
      onChange={(next) => onChange(next ?? undefined)}
    />
  );
}

export function ResetPeriodField({ value, onChange }: Props<number>): ReactElement {
  return (
    <OptionalNumber
      label="Reset period"
      description="The model goes back to what it was after this many frames, and for each new subject."
      placeholder={String(RESET_PERIOD)}
      min={1}
      defaultValue={value}
      onChange={onChange}
    />
  );
}
