import type { ReactElement } from 'react';
import { Pill } from '@mantine/core';
import { conditionsOf } from '../../contracts/filter-conditions.ts';
import type { FrameFilter } from '../../contracts/library.ts';

export interface FilterProps {
  filter: FrameFilter;
  onChange: (filter: FrameFilter) => void;
}

export function RemovablePill({
  text,
  label = `Remove “${text}”`,
  onRemove,
}: {
  text: string;
  label?: string;
  onRemove: () => void;
}): ReactElement {
  return (
    <Pill
      withRemoveButton
      bg="var(--mantine-primary-color-light)"
      removeButtonProps={{ 'aria-label': label, 'aria-hidden': false, tabIndex: 0 }}
      onRemove={onRemove}
    >
      {text}
    </Pill>
  );
}

export function ConditionPills({ filter, onChange }: FilterProps): ReactElement[] {
  return conditionsOf(filter).map(({ text, without }) => (
    <RemovablePill key={text} text={text} onRemove={() => onChange(without)} />
  ));
}
