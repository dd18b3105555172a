import type { ReactElement } from 'react';
import { Table } from '@mantine/core';
import type { Skipped } from '../../core/records/frame.ts';

/** What was left out, and why. */
export function ReasonTable({
  heading,
  rows,
}: {
  heading: string;
  rows: readonly Skipped[];
}): ReactElement | null {
  if (rows.length === 0) return null;
  return (
    <Table.ScrollContainer type="native" minWidth={0} maxHeight={240} className="outlined">
      <Table
        stickyHeader
        layout="fixed"
        className="wraps"
        data={{ head: [heading, 'Why'], body: rows.map(({ file, reason }) => [file, reason]) }}
      />
    </Table.ScrollContainer>
  );
}
