import { useState, type ReactElement } from 'react';
import { MultiSelect, SimpleGrid } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import type { PoseMethod } from '../../contracts/pose-job.ts';
import { storedClasses } from '../../contracts/measures.ts';
import { ANGLES } from '../../core/measures/pose/pose-tally.ts';
import type { FilterProps } from '../selection/condition-pills.tsx';
import { orAny, withPose } from '../selection/conditions.ts';
import { RangeFields } from '../selection/range-fields.tsx';
import { INLINE } from '../selection/run-field.tsx';
import { MethodSelect } from './method-select.tsx';
import { className } from './pose/pose-text.ts';

/** Conditions on estimated pose. `first` is the method that is offered until the user picks one. */
export function PoseFields({ filter, onChange, first }: FilterProps & { first: PoseMethod }): ReactElement {
  const [chosen, setChosen] = useState(first);
  const { pose } = filter;
  const method = pose?.method ?? chosen;
  const change = (part: Partial<FrameFilter['pose']>): void =>
    onChange({ ...filter, pose: withPose({ ...pose, method, ...part }) });
  return (
    <SimpleGrid cols={3} spacing="xs">
      <MethodSelect
        label="Pose estimated by"
        value={method}
        onChange={(next) => {
          setChosen(next);
          change({ method: next });
        }}
      />
      <MultiSelect
        {...INLINE}
        label="Estimated class"
        style={{ gridColumn: 'span 2' }}
        data={storedClasses.map((value) => ({ value, label: className(value) }))}
        value={pose?.classes ?? []}
        onChange={(classes) => change({ classes: orAny(classes) })}
      />
      {ANGLES.map((angle) => (
        <RangeFields
          key={angle}
          label={`Estimated ${angle} (°)`}
          value={pose?.[angle]}
          onChange={(range) => change({ [angle]: range })}
        />
      ))}
    </SimpleGrid>
  );
}
