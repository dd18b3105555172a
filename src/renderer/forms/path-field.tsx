import { Button, Group, Input } from '@mantine/core';
import { use, useState, type ReactElement } from 'react';
import { PICK_ROUTE, type PickRequest } from '../../contracts/file-choice.ts';
import { runAction } from '../api/actions.ts';
import { callBackend } from '../api/client.ts';
import { TextField } from './fields.tsx';
import { FileBrowser } from './file-browser.tsx';
import { SetCovered } from './form-dialog.tsx';

const onDesktop = location.protocol !== 'http:';

interface Props {
  label: string;
  description?: string;
  /** Each kind gets its own button, as native dialogs cannot offer both at once. */
  kinds: PickRequest['kind'][];
  extensions?: string[];
  /** The name of a file or folder that is to be written into the chosen folder. */
  newName?: string;
  value: string;
  onChange: (path: string) => void;
}

export function PathField({
  label,
  description,
  kinds,
  extensions,
  newName,
  value,
  onChange,
}: Props): ReactElement {
  const [browsing, setBrowsing] = useState<PickRequest>();
  const setCovered = use(SetCovered);
  const finish = (path: string | null): void => {
    setBrowsing(undefined);
    setCovered(false);
    if (path) onChange(newName ? `${path}/${newName}` : path);
  };
  const browse = (kind: PickRequest['kind']): void => {
    const request = { title: `Choose a ${kind}`, kind, extensions };
    if (!onDesktop) {
      setCovered(true);
      return setBrowsing(request);
    }
    runAction(async () => {
      const answer = await callBackend(PICK_ROUTE, { method: 'POST', body: JSON.stringify(request) });
      finish((await answer.json()) as string | null);
    });
  };
  return (
    <div>
      <Group gap={6} align="flex-end">
        <TextField label={label} flex={1} spellCheck={false} value={value} onChange={onChange} />
        {kinds.map((kind) => (
          <Button key={kind} variant="default" onClick={() => browse(kind)}>
            {kind === 'folder' ? 'Folder…' : 'File…'}
          </Button>
        ))}
      </Group>
      {description && (
        <Input.Description size="xs" mt={5}>
          {description}
        </Input.Description>
      )}
      {browsing && <FileBrowser request={browsing} onDone={finish} />}
    </div>
  );
}
