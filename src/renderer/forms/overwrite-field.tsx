import type { ReactElement } from 'react';
import { Checkbox } from '@mantine/core';

interface Props {
  value: boolean;
  onChange: (overwrite: boolean) => void;
}

export function OverwriteField({ value, onChange }: Props): ReactElement {
  return (
    <Checkbox
      label="Replace files that are there"
      checked={value}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}
