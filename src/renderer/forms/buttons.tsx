import { ActionIcon, Menu, Tooltip } from '@mantine/core';
import { IconDots, type Icon } from '@tabler/icons-react';
import type { ComponentProps, ReactElement, ReactNode } from 'react';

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

/** The menu at the end of a row. */
export function MoreMenu({
  about,
  quiet,
  children,
}: {
  about: string;
  /** Hides the menu until its row is pointed at or selected. */ quiet?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <ActionIcon
          className={quiet ? 'item-menu' : undefined}
          size="sm"
          variant="subtle"
          color="gray"
          aria-label={`Actions for ${about}`}
        >
          <IconDots size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
