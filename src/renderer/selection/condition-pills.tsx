import type { ReactElement } from 'react';
import { Pill } from '@mantine/core';
import { conditionsOf } from '../../contracts/filter-conditions.ts';
import type { FrameFilter } from '../../contracts/library.ts';

export interface FilterProps {
  filter: FrameFilter;
  onChange: (filter: FrameFilter) => void;
}

export function ConditionPills({ filter, onChange }: FilterProps): ReactElement[] {
  return conditionsOf(filter).map(({ text, without }) => (
    <Pill
      key={text}
      withRemoveButton
      bg="var(--mantine-primary-color-light)"
      removeButtonProps={{ 'aria-label': `Remove “${text}”`, 'aria-hidden': false, tabIndex: 0 }}
      onRemove={() => onChange(without)}
    >
      {text}
    </Pill>
  ));
}
