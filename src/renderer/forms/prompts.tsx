import { useState, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { Text, TextInput } from '@mantine/core';
import { FormDialog } from './form-dialog.tsx';
import { PathField } from './path-field.tsx';

interface PromptProps {
  title: string;
  action: string;
  onSubmit: (answer: string) => Promise<unknown>;
}

export function NamePrompt({
  current = '',
  onSubmit,
  ...dialog
}: PromptProps & { current?: string }): ReactElement {
  const [name, setName] = useState(current);
  return (
    <FormDialog {...dialog} disabled={!name.trim()} onSubmit={() => onSubmit(name)}>
      <TextInput
        label="Name"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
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
    <FormDialog {...dialog} width={540} disabled={!path} onSubmit={() => onSubmit(path)}>
      {children && <Text size="sm">{children}</Text>}
      <PathField {...field} value={path} onChange={setPath} />
    </FormDialog>
  );
}

export function Confirmation({ children, ...dialog }: ComponentProps<typeof FormDialog>): ReactElement {
  return (
    <FormDialog {...dialog}>
      <Text size="sm">{children}</Text>
    </FormDialog>
  );
}
