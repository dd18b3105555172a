import { createContext, Fragment, use, useState, type ReactElement, type ReactNode } from 'react';

export interface DialogProps {
  onClose: () => void;
}

type Render = (props: DialogProps) => ReactNode;

const OpenDialog = createContext<(render: Render) => void>(() => {});

/** Shows one dialog at a time. Each starts with fresh state, and may open the next in its place. */
export function DialogHost({ children }: { children: ReactNode }): ReactElement {
  const [shown, setShown] = useState<{ key: string; render: Render }>();
  const [open] = useState(() => (render: Render) => setShown({ key: crypto.randomUUID(), render }));
  const onClose = (): void => setShown((current) => (current === shown ? undefined : current));
  return (
    <OpenDialog value={open}>
      {children}
      <Fragment key={shown?.key}>{shown?.render({ onClose })}</Fragment>
    </OpenDialog>
  );
}

export function useDialog(): (render: Render) => void {
  return use(OpenDialog);
}
