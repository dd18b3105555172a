import type { ReactElement, ReactNode } from 'react';
import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';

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
