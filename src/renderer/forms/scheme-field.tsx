import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { namedSchemes } from '../../core/shapes/schemes.ts';

interface Props {
  placeholder: string;
  value: string | undefined;
  onChange: (scheme: string | undefined) => void;
}

export function SchemeField({ placeholder, value, onChange }: Props): ReactElement {
  return (
    <Select
      label="Landmark scheme"
      placeholder={placeholder}
      clearable
      data={namedSchemes.map(({ id, title }) => ({ value: id, label: `${id}: ${title}` }))}
      value={value ?? null}
      onChange={(scheme) => onChange(scheme ?? undefined)}
    />
  );
}
