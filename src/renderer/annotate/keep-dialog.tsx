import { useState, type ReactElement } from 'react';
import { Text, TextInput } from '@mantine/core';
import { api } from '../api/client.ts';
import { useStudio } from '../app/studio.tsx';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Teaching } from './teach-panel.tsx';

export function KeepDialog({
  pupil,
  model,
  onClose,
}: DialogProps & { pupil: Teaching['pupil']; model: string }): ReactElement {
  const { showJob } = useStudio();
  const [subject, setSubject] = useState(pupil.name);
  return (
    <FormDialog
      title="Keep what the model has learnt"
      action="Keep"
      disabled={!subject.trim()}
      onClose={onClose}
      onSubmit={() => api.models.keep.mutate({ ...pupil, name: subject, model }).then(showJob)}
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
