import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { adaptMethods } from '../../contracts/models.ts';
import type { Model } from '../api/client.ts';
import { isSingleSdm } from './model-field.tsx';
import { METHODS, type Method } from './opium-fields.tsx';

interface Props {
  model: Model | undefined;
  method: Method;
  onChange: (method: Method) => void;
}

/** The method that was wished for if the model allows it: one of several views adapts by `auto` alone. */
export function methodFor(model: Model | undefined, wish: Method = 'auto'): Method {
  return !model || isSingleSdm(model) ? wish : 'auto';
}

export function MethodField({ model, method, onChange }: Props): ReactElement {
  return (
    <Select
      label="Method"
      allowDeselect={false}
      description={METHODS[method].description}
      data={adaptMethods.map((value) => ({
        value,
        label: METHODS[value].label,
        disabled: methodFor(model, value) !== value,
      }))}
      value={method}
      onChange={(next) => onChange(next!)}
    />
  );
}
