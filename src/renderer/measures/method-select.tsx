import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import type { PoseMethod } from '../../contracts/pose-job.ts';
import { INLINE } from '../selection/run-field.tsx';

const OPTIONS = [
  { value: 'auto', label: 'Default (auto)' },
  { value: 'aam', label: 'The paper’s (aam)' },
] as const;

interface Props {
  label: string;
  value: PoseMethod;
  onChange: (method: PoseMethod) => void;
}

export function MethodSelect({ label, value, onChange }: Props): ReactElement {
  return (
    <Select
      {...INLINE}
      label={label}
      allowDeselect={false}
      data={OPTIONS}
      value={value}
      onChange={(method) => onChange(method!)}
    />
  );
}
