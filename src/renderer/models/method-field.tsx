import type { ReactElement } from 'react';
import { adaptMethods } from '../../contracts/models.ts';
import { SelectField } from '../forms/fields.tsx';
import { METHODS, type Method } from './opium-fields.tsx';

interface Props {
  method: Method;
  onChange: (method: Method) => void;
}

export function MethodField({ method, onChange }: Props): ReactElement {
  return (
    <SelectField
      label="Method"
      description={METHODS[method].description}
      data={adaptMethods.map((value) => ({ value, label: METHODS[value].label }))}
      value={method}
      onChange={onChange}
    />
  );
}
