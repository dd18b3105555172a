import type { ReactElement } from 'react';
import { Checkbox, Select } from '@mantine/core';
import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import type { Measure } from '../../core/measures/interface/measure.ts';
import { capitalised } from '../../core/wording.ts';
import { INLINE } from '../selection/run-field.tsx';

interface Props<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

export function MethodSelect({
  measure,
  value,
  onChange,
}: Props<string> & { measure: Measure }): ReactElement {
  return (
    <Select
      {...INLINE}
      label={`${capitalised(measure.label)} estimated by`}
      allowDeselect={false}
      data={Object.entries(measure.methods).map(([name, label]) => ({
        value: name,
        label: `${label} (${name})`,
      }))}
      value={value}
      onChange={(method) => onChange(method!)}
    />
  );
}

export function AllFacesField({ value, onChange }: Props<MeasureOptions['faces']>): ReactElement {
  return (
    <Checkbox
      label="Every face in a frame, and not only the largest"
      checked={value === 'all'}
      onChange={(event) => onChange(event.currentTarget.checked ? 'all' : 'largest')}
    />
  );
}
