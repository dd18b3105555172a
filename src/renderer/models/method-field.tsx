import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { adaptMethods } from '../../contracts/models.ts';
import { METHODS, type Method } from './opium-fields.tsx';

interface Props {
  method: Method;
  onChange: (method: Method) => void;
}

export function MethodField({ method, onChange }: Props): ReactElement {
  return (
    <Select
      label="Method"
      allowDeselect={false}
      description={METHODS[method].description}
      data={adaptMethods.map((value) => ({ value, label: METHODS[value].label }))}
      value={method}
      onChange={(next) => onChange(next!)}
    />
  );
}
