import type { ReactElement, ReactNode } from 'react';
import { Stack } from '@mantine/core';

export function MoreOptions({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <details className="more-options">
      <summary>{title}</summary>
      <Stack gap="sm" mt="xs">
        {children}
      </Stack>
    </details>
  );
}
