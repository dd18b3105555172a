import { DataList } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { count } from '../../core/wording.ts';

export type Fact = readonly [label: string, value: ReactNode];

/** Facts with no value are left out. */
export function Facts({
  facts,
  labelWidth = 150,
}: {
  facts: readonly Fact[];
  labelWidth?: number;
}): ReactElement {
  const known = facts.filter(([, value]) => Boolean(value) || value === 0);
  return (
    <DataList size="xs" gap={5} labelWidth={labelWidth}>
      {known.map(([label, value], index) => (
        <DataList.Item key={index}>
          <DataList.ItemLabel w={labelWidth} flex="none" className="wraps">
            {label}
          </DataList.ItemLabel>
          <DataList.ItemValue className="wraps">
            {typeof value === 'number' ? count(value) : value}
          </DataList.ItemValue>
        </DataList.Item>
      ))}
    </DataList>
  );
}
