import { Button, Menu, type ButtonProps, type MenuItemProps } from '@mantine/core';
import { createContext, use, useState, type ReactElement, type ReactNode } from 'react';

type Open = (dialog: ReactElement) => void;

const OpenDialog = createContext<Open>(() => {});
export const CloseDialog = createContext(() => {});

/** Shows one dialog at a time. Each starts with fresh state, and may open the next in its place. */
export function DialogHost({ children }: { children: ReactNode }): ReactElement {
  const [shown, setShown] = useState<{ key: string; dialog: ReactElement }>();
  const [open] = useState((): Open => (dialog) => setShown({ key: crypto.randomUUID(), dialog }));
  const close = (): void => setShown((current) => (current === shown ? undefined : current));
  return (
    <OpenDialog value={open}>
      {children}
      <CloseDialog key={shown?.key} value={close}>
        {shown?.dialog}
      </CloseDialog>
    </OpenDialog>
  );
}

export function useDialog(): Open {
  return use(OpenDialog);
}

/** Returns a function that closes the dialog around the component. Outside a dialog it does nothing. */
export function useCloseDialog(): () => void {
  return use(CloseDialog);
}

export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactElement }): ReactElement {
  const open = useDialog();
  return <Button {...button} onClick={() => open(dialog)} />;
}

export function DialogItem({ dialog, ...item }: MenuItemProps & { dialog: ReactElement }): ReactElement {
  const open = useDialog();
  return <Menu.Item {...item} onClick={() => open(dialog)} />;
}
