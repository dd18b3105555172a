import { MultiSelect, SimpleGrid } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import { orAny, withEntry, withMeasure } from '../../contracts/filter-conditions.ts';
import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import type { MeasureCondition, Range } from '../../contracts/measures.ts';
import { classesOrNone, type Measure } from '../../core/measures/interface/measure.ts';
import { measureNamed, type MethodRef } from '../../core/measures/registry.ts';
import { capitalised } from '../../core/wording.ts';
import { CheckField, SelectField } from '../forms/fields.tsx';
import type { FilterProps } from '../selection/condition-pills.tsx';
import { RangeFields } from '../selection/range-fields.tsx';
import { INLINE } from '../selection/run-field.tsx';
import { className } from './readings.ts';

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

/** Conditions on one measure. `first` has the method that is offered until the user picks one. */
export function MeasureFields({ filter, onChange, first }: FilterProps & { first: MethodRef }): ReactElement {
  const measure = measureNamed(first.measure);
  const [chosen, setChosen] = useState(first.method);
  const condition = filter.measures?.[measure.name] ?? { method: chosen };
  const change = (part: Partial<MeasureCondition>): void =>
    onChange(withMeasure(filter, measure.name, { ...condition, ...part }));
  return (
    <SimpleGrid cols={3} spacing="xs">
      <MethodSelect
        measure={measure}
        value={condition.method}
        onChange={(method) => {
          setChosen(method);
          change({ method });
        }}
      />
      {measure.fields.map((field) => {
        const wanted = condition.fields?.[field.name];
        const want = (next: typeof wanted): void =>
          change({ fields: withEntry(condition.fields, field.name, next) });
        return 'classes' in field ? (
          <MultiSelect
            {...INLINE}
            key={field.name}
            label={capitalised(field.label)}
            style={{ gridColumn: 'span 2' }}
            data={classesOrNone(field).map((value) => ({ value, label: className(value) }))}
            value={Array.isArray(wanted) ? wanted : []}
            onChange={(classes) => want(orAny(classes))}
          />
        ) : (
          <RangeFields
            key={field.name}
            label={capitalised(field.label) + (field.unit && ` (${field.unit.trim()})`)}
            value={wanted as Range | undefined}
            onChange={want}
          />
        );
      })}
    </SimpleGrid>
  );
}
