import type { ComponentProps, ReactElement } from 'react';
import { ActionIcon, Tooltip } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';

interface Props extends Omit<ComponentProps<'button'>, 'color'> {
  label: string;
  icon: Icon;
  /** The shortcut, for the tooltip. */
  keys?: string;
}

export function IconButton({ label, icon: Glyph, keys, ...button }: Props): ReactElement {
  const on = button['aria-pressed'];
  return (
    <Tooltip label={keys ? `${label} (${keys})` : label}>
      <ActionIcon
        variant={on ? 'light' : 'subtle'}
        color={on ? undefined : 'gray'}
        aria-label={label}
        {...button}
      >
        <Glyph size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
