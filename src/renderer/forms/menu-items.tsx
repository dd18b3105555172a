import type { ReactElement, ReactNode } from 'react';
import { Menu } from '@mantine/core';
import { useDialog } from './dialogs.tsx';
import { Confirmation, NamePrompt } from './prompts.tsx';

export function RenameItem({
  name,
  onRename,
}: {
  name: string;
  onRename: (name: string) => Promise<unknown>;
}): ReactElement {
  const open = useDialog();
  const ask = (): void =>
    open((dialog) => (
      <NamePrompt {...dialog} title={`Rename ${name}`} action="Rename" current={name} onSubmit={onRename} />
    ));
  return <Menu.Item onClick={ask}>Rename…</Menu.Item>;
}

interface RemoveProps {
  name: string;
  onRemove: () => Promise<unknown>;
  /** What is lost, and what stays. */
  children: ReactNode;
}

export function RemoveItem({ name, onRemove, children }: RemoveProps): ReactElement {
  const open = useDialog();
  const ask = (): void =>
    open((dialog) => (
      <Confirmation {...dialog} destructive title={`Remove ${name}?`} action="Remove" onSubmit={onRemove}>
        {children}
      </Confirmation>
    ));
  return (
    <Menu.Item color="red" onClick={ask}>
      Remove…
    </Menu.Item>
  );
}
