import type { ReactElement } from 'react';
import type { Skipped } from '../../core/records/frame.ts';
import { ScrollingTable } from '../app/layout.tsx';

/** What was left out, and why. */
export function ReasonTable({
  heading,
  rows = [],
}: {
  heading: string;
  rows?: Skipped[];
}): ReactElement | null {
  if (rows.length === 0) return null;
  return (
    <ScrollingTable
      layout="fixed"
      head={[heading, 'Why']}
      body={rows.map(({ file, reason }) => [file, reason])}
    />
  );
}
