import type { ReactElement } from 'react';
import { useSchemes } from '../schemes/use-schemes.ts';
import { OptionalSelect } from './fields.tsx';

interface Props {
  placeholder: string;
  value: string | undefined;
  onChange: (scheme: string | undefined) => void;
}

export function SchemeField({ placeholder, value, onChange }: Props): ReactElement {
  const schemes = useSchemes();
  return (
    <OptionalSelect
      label="Landmark scheme"
      placeholder={placeholder}
      clearable
      data={schemes.map(({ id, title }) => ({ value: id, label: `${id}: ${title}` }))}
      value={value}
      onChange={onChange}
    />
  );
}
