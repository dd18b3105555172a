import type { ReactElement } from 'react';
import { useRuns } from '../api/queries.ts';
import { OptionalSelect } from '../forms/fields.tsx';

/** In place, so that a click on an option is not a click outside the popover that holds the field. */
export const INLINE = { comboboxProps: { withinPortal: false, floatingStrategy: 'fixed' as const } };

interface Props {
  label: string;
  value: number | undefined;
  onChange: (runId: number | undefined) => void;
}

export function RunField({ label, value, onChange }: Props): ReactElement {
  const runs = useRuns();
  return (
    <OptionalSelect
      {...INLINE}
      label={label}
      nothingFoundMessage="No runs. Track some frames first."
      data={runs.map(({ id, name }) => ({ value: id, label: name }))}
      value={value}
      onChange={onChange}
    />
  );
}
