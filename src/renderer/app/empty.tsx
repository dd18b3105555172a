import type { ReactElement, ReactNode } from 'react';
import { EmptyState } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';

interface Props {
  icon: Icon;
  title: string;
  text: string;
  /** The buttons that lead on from here. */
  children?: ReactNode;
}

export function Empty({ icon: Glyph, title, text, children }: Props): ReactElement {
  return (
    <EmptyState
      m="auto"
      p="xl"
      maw={520}
      variant="light"
      icon={<Glyph stroke={1.5} />}
      title={title}
      description={text}
    >
      {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
    </EmptyState>
  );
}
