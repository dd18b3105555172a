import type { ReactElement, ReactNode } from 'react';
import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';

/** The menu at the end of a row. */
export function MoreMenu({ about, children }: { about: string; children: ReactNode }): ReactElement {
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <ActionIcon
          className="item-menu"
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
