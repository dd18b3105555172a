import type { ComponentProps, ReactElement } from 'react';
import { ActionIcon, Tooltip } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';

interface Props extends Omit<ComponentProps<'button'>, 'color' | 'about'> {
  label: string;
  icon: Icon;
  /** The shortcut, for the tooltip. */
  keys?: string;
  /** What it would act on, for the tooltip. */
  about?: string | null;
}

export function IconButton({ label, icon: Glyph, keys, about, ...button }: Props): ReactElement {
  const on = button['aria-pressed'];
  return (
    <Tooltip label={[label, about && `“${about}”`, keys && `(${keys})`].filter(Boolean).join(' ')}>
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
