import { useState, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { DialogItem } from './dialogs.tsx';
import { CheckField, TextField } from './fields.tsx';
import { FormDialog } from './form-dialog.tsx';
import { PathField } from './path-field.tsx';

interface PromptProps<Answer = string> {
  title: string;
  action: string;
  onSubmit: (answer: Answer) => Promise<unknown>;
}

export function NamePrompt({
  current = '',
  onSubmit,
  ...dialog
}: PromptProps & { current?: string }): ReactElement {
  const [name, setName] = useState(current);
  return (
    <FormDialog {...dialog} disabled={!name.trim()} onSubmit={() => onSubmit(name)}>
      <TextField label="Name" data-autofocus value={name} onChange={setName} />
    </FormDialog>
  );
}

interface PathPromptProps extends PromptProps {
  field: Omit<ComponentProps<typeof PathField>, 'value' | 'onChange'>;
  children?: ReactNode;
}

export function PathPrompt({ field, onSubmit, children, ...dialog }: PathPromptProps): ReactElement {
  const [path, setPath] = useState('');
  return (
    <FormDialog {...dialog} intro={children} width={540} disabled={!path} onSubmit={() => onSubmit(path)}>
      <PathField {...field} value={path} onChange={setPath} />
    </FormDialog>
  );
}

export const OVERWRITE_LABEL = 'Replace files that are there';

export interface Destination {
  out: string;
  overwrite: boolean;
}

/** Asks where to write a new file or folder. */
export function DestinationPrompt({
  field,
  onSubmit,
  ...dialog
}: PromptProps<Destination> & { field: Omit<PathPromptProps['field'], 'kinds'> }): ReactElement {
  const [out, setOut] = useState('');
  const [overwrite, setOverwrite] = useState(false);
  return (
    <FormDialog {...dialog} width={540} disabled={!out} onSubmit={() => onSubmit({ out, overwrite })}>
      <PathField {...field} kinds={['folder']} value={out} onChange={setOut} />
      <CheckField label={OVERWRITE_LABEL} checked={overwrite} onChange={setOverwrite} />
    </FormDialog>
  );
}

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
