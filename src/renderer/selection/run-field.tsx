import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';

/** In place, so that a click on an option is not a click outside the popover that holds the field. */
export const INLINE = { comboboxProps: { withinPortal: false, floatingStrategy: 'fixed' as const } };

interface Props {
  label: string;
  value: number | undefined;
  onChange: (runId: number | undefined) => void;
}

export function RunField({ label, value, onChange }: Props): ReactElement {
  const { data: runs = [] } = useQuery(trpc.runs.list.queryOptions());
  return (
    <Select
      {...INLINE}
      label={label}
      nothingFoundMessage="No runs. Track some frames first."
      data={runs.map(({ id, name }) => ({ value: id, label: name }))}
      value={value ?? null}
      onChange={(runId) => onChange(runId ?? undefined)}
    />
  );
}
