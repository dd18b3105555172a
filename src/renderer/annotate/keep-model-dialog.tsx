import { Text } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import { announce } from '../api/actions.ts';
import { api } from '../api/client.ts';
import { TextField } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Editor } from './editor.ts';

interface Props {
  status: { name: string; subjectId: number | null };
  editor: Editor;
}

export function KeepModelDialog({ status: { name, subjectId }, editor }: Props): ReactElement {
  const [subjectName, setSubjectName] = useState(name);
  const keep = async (): Promise<void> => {
    const { labels, frame, state } = editor;
    const request = { frameId: frame!.id, model: state.model, ...(subjectId === null && { subjectName }) };
    const kept = await labels.afterSaving(() => api.personalisation.keep.mutate(request));
    announce(`Kept “${kept.name}”. It is listed in Models.`);
    // The frames may have a subject now.
    await labels.load([...labels.state.frames.keys()]);
  };
  return (
    <FormDialog title="Keep the personal model" action="Keep" disabled={!subjectName.trim()} onSubmit={keep}>
      <Text size="sm">
        This adds the model that refits {name} to Models, exactly as it is now. It can then be used for
        tracking, compared, exported and rolled back.
      </Text>
      {subjectId === null && (
        <TextField
          label="Subject"
          description="A personal model belongs to a subject, so the frames are assigned to this one."
          value={subjectName}
          onChange={setSubjectName}
        />
      )}
    </FormDialog>
  );
}
