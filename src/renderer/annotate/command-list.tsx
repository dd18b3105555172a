import { ActionIcon, Group, Kbd, Menu, Modal, Text } from '@mantine/core';
import { IconCheck, IconMenu2 } from '@tabler/icons-react';
import { Fragment, type ReactElement } from 'react';
import { Heading, Note } from '../app/layout.tsx';
import { useCloseDialog } from '../forms/dialogs.tsx';
import type { Action } from './actions/action.ts';
import { actionGroups } from './actions/index.ts';
import { keyOf, useActionState } from './controls.tsx';
import { chordLabel } from './keys.ts';

const POINTER = [
  ['Move a point, or a part by its line', 'Drag'],
  ['Select in a box', 'Shift+drag'],
  ['Add to the selection', 'Shift+click'],
  ['Scale or rotate a selection', 'Drag a handle'],
  ['Pan', 'Drag the picture'],
  ['Zoom', 'Wheel'],
] as const;

function Command({ action }: { action: Action }): ReactElement {
  const { isOn, ...item } = useActionState(action);
  return (
    <Menu.Item
      {...item}
      leftSection={<IconCheck size={13} opacity={isOn ? 1 : 0} />}
      rightSection={
        <Note span ml="md">
          {keyOf(action)}
        </Note>
      }
    >
      {action.label}
    </Menu.Item>
  );
}

export function CommandMenu(): ReactElement {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label="All commands">
          <IconMenu2 size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown mah="calc(100vh - 110px)" style={{ overflowY: 'auto' }}>
        {Object.entries(actionGroups).map(([group, members]) => (
          <Fragment key={group}>
            <Menu.Label>{group}</Menu.Label>
            {members.map((action) => action.directional || <Command key={action.label} action={action} />)}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function Line({ label, keys }: { label: string; keys: readonly string[] }): ReactElement {
  return (
    <Group gap={3} wrap="nowrap" h={23}>
      <Text size="xs" flex={1} truncate>
        {label}
      </Text>
      {keys.map((key) => (
        <Kbd key={key} size="xs">
          {key}
        </Kbd>
      ))}
    </Group>
  );
}

function keysOf({ keys = [], directional }: Action): string[] {
  return directional ? [chordLabel(keys[0]!).replace('←', '←↑↓→')] : keys.map(chordLabel);
}

export function ShortcutSheet(): ReactElement {
  const close = useCloseDialog();
  return (
    <Modal opened title="Annotate shortcuts" size={1080} onClose={close}>
      <div className="shortcut-columns">
        {Object.entries(actionGroups).map(([group, members]) => (
          <section key={group}>
            <Heading>{group}</Heading>
            {members.map(
              (action) =>
                action.keys && <Line key={action.label} label={action.label} keys={keysOf(action)} />,
            )}
          </section>
        ))}
        <section>
          <Heading>Pointer</Heading>
          {POINTER.map(([label, gesture]) => (
            <Line key={label} label={label} keys={[gesture]} />
          ))}
        </section>
      </div>
    </Modal>
  );
}
