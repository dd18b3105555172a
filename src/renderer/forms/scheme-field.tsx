import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { useSchemes } from '../schemes/use-schemes.ts';

interface Props {
  placeholder: string;
  value: string | undefined;
  onChange: (scheme: string | undefined) => void;
}

export function SchemeField({ placeholder, value, onChange }: Props): ReactElement {
  const schemes = useSchemes();
  return (
    <Select
      label="Landmark scheme"
      placeholder={placeholder}
      clearable
      data={schemes.map(({ id, title }) => ({ value: id, label: `${id}: ${title}` }))}
      value={value ?? null}
      onChange={(scheme) => onChange(scheme ?? undefined)}
    />
  );
}
