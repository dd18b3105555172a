import { useState, type ReactElement } from 'react';
import { Text, TextInput } from '@mantine/core';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Editor } from './editor.ts';
import type { Teaching } from './teach-panel.tsx';

export function KeepDialog({
  pupil,
  editor: { labels, state },
  onClose,
}: DialogProps & { pupil: Teaching['pupil']; editor: Editor }): ReactElement {
  const { showJob } = useStudio();
  const [subject, setSubject] = useState(pupil.name);
  const keep = async (): Promise<void> => {
    showJob(
      await labels.afterSaving(() => api.models.keep.mutate({ ...pupil, name: subject, model: state.model })),
    );
    // The frames may have a subject now.
    await labels.load([...labels.state.frames.keys()]);
  };
  return (
    <FormDialog
      title="Keep what the model has learnt"
      action="Keep"
      disabled={!subject.trim()}
      onClose={onClose}
      onSubmit={keep}
    >
      <Text size="sm">
        This adds a personal model to Models, made from all corrected and approved frames of {pupil.name}. It
        can then be compared, exported and rolled back.
      </Text>
      {pupil.subjectId === null && (
        <TextInput
          label="Subject"
          description="A personal model belongs to a subject, so the frames are assigned to this one."
          value={subject}
          onChange={({ currentTarget }) => setSubject(currentTarget.value)}
        />
      )}
    </FormDialog>
  );
}
