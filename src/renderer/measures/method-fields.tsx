import type { ReactElement } from 'react';
import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import type { Measure } from '../../core/measures/interface/measure.ts';
import { capitalised } from '../../core/wording.ts';
import { CheckField, SelectField } from '../forms/fields.tsx';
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
    <SelectField
      {...INLINE}
      label={`${capitalised(measure.label)} estimated by`}
      data={Object.entries(measure.methods).map(([name, label]) => ({
        value: name,
        label: `${label} (${name})`,
      }))}
      value={value}
      onChange={onChange}
    />
  );
}

export function AllFacesField({ value, onChange }: Props<MeasureOptions['faces']>): ReactElement {
  return (
    <CheckField
      label="Every face in a frame, and not only the largest"
      checked={value === 'all'}
      onChange={(checked) => onChange(checked ? 'all' : 'largest')}
    />
  );
}
