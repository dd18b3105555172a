import type { ReactElement, ReactNode } from 'react';
import { DialogItem } from './dialogs.tsx';
import { FormDialog } from './form-dialog.tsx';
import { NamePrompt } from './prompts.tsx';

interface RenameProps {
  name: string;
  onRename: (name: string) => Promise<unknown>;
}

export function RenameItem({ name, onRename }: RenameProps): ReactElement {
  const prompt = <NamePrompt title={`Rename ${name}`} action="Rename" current={name} onSubmit={onRename} />;
  return <DialogItem dialog={prompt}>Rename…</DialogItem>;
}

interface RemoveProps {
  name: string;
  onRemove: () => Promise<unknown>;
  /** Says what is lost, and what stays. */
  children: ReactNode;
}

export function RemoveItem({ name, onRemove, children }: RemoveProps): ReactElement {
  const question = (
    <FormDialog destructive title={`Remove ${name}?`} action="Remove" onSubmit={onRemove} intro={children} />
  );
  return (
    <DialogItem color="red" dialog={question}>
      Remove…
    </DialogItem>
  );
}
