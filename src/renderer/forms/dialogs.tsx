import { Button, Group, Menu, Modal, Stack, type ButtonProps, type MenuItemProps } from '@mantine/core';
import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { Store, useStore } from '../app/store.ts';
import { useStudio } from '../app/studio.tsx';

const host = new Store<{ key?: string; dialog?: ReactElement }>({});
export const CloseDialog = createContext(() => {});

/** Shows one dialog at a time. Each starts with fresh state, and may open the next in its place. */
export function openDialog(dialog: ReactElement): void {
  host.set({ key: crypto.randomUUID(), dialog });
}

export function DialogHost(): ReactElement {
  const { key, dialog } = useStore(host, (state) => state);
  const close = (): void => {
    if (host.state.key === key) host.set({ dialog: undefined });
  };
  return (
    <CloseDialog key={key} value={close}>
      {dialog}
    </CloseDialog>
  );
}

/** Returns a function that closes the dialog around the component. Outside a dialog it does nothing. */
export function useCloseDialog(): () => void {
  return use(CloseDialog);
}

export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactElement }): ReactElement {
  return <Button {...button} onClick={() => openDialog(dialog)} />;
}

export function DialogItem({ dialog, ...item }: MenuItemProps & { dialog: ReactElement }): ReactElement {
  return <Menu.Item {...item} onClick={() => openDialog(dialog)} />;
}

/** Returns a function that closes the dialog around the component, if there is one, and goes to another place. */
export function useLeaveFor(): ReturnType<typeof useStudio>['go'] {
  const close = useCloseDialog();
  const { go } = useStudio();
  return (place) => {
    close();
    go(place);
  };
}

interface ReportProps {
  title: string;
  /** Replaces the usual way of closing. */
  onClose?: () => void;
  width?: number;
  /** The buttons beside the one that closes. */
  actions?: ReactNode;
  closeLabel?: string;
  children: ReactNode;
}

export function ReportDialog(props: ReportProps): ReactElement {
  const close = useCloseDialog();
  const { title, width = 520, actions, closeLabel = 'Done', onClose = close, children } = props;
  return (
    <Modal opened title={title} size={width} onClose={onClose} closeOnClickOutside={false}>
      <Stack gap="sm">{children}</Stack>
      <Group className="dialog-footer" justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          {closeLabel}
        </Button>
        {actions}
      </Group>
    </Modal>
  );
}
