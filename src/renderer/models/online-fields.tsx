import type { ReactElement } from 'react';
import { adaptMethods, type OnlineOptions } from '../../contracts/models.ts';
import { OPIUM_RESET_PERIOD } from '../../core/models/interface/adaptation.ts';
import { OptionalSelect } from '../forms/fields.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { METHODS } from './opium-fields.tsx';

type Method = OnlineOptions['method'];

interface Props<Value> {
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

export function OnlineMethodField({
  value,
  onChange,
  disabled,
}: Props<Method> & { disabled?: boolean }): ReactElement {
  const description = disabled
    ? 'Only a single SDM can.'
    : value &&
      (value === 'auto'
        ? 'It learns from the frames that it fits with confidence.'
        : METHODS[value].description);
  return (
    <OptionalSelect
      label="Adapt while tracking"
      placeholder="No"
      clearable
      disabled={disabled}
      description={description}
      data={adaptMethods.map((method) => ({ value: method, label: METHODS[method].label }))}
      value={value}
      onChange={onChange}
    />
  );
}

export function ResetPeriodField({
  value,
  onChange,
  method,
}: Props<number> & { method: Method }): ReactElement {
  return (
    <OptionalNumber
      label="Reset period"
      description="The model goes back to what it was after this many frames, and for each new subject."
      placeholder={method === 'auto' ? 'Never' : String(OPIUM_RESET_PERIOD)}
      min={1}
      defaultValue={value}
      onChange={onChange}
    />
  );
}
