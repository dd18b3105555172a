import { useState, type ReactElement } from 'react';
import { Autocomplete, Select, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../../contracts/library.ts';
import { api, trpc, type Subject } from '../../api/client.ts';
import { announce } from '../../api/use-action.ts';
import { Facts } from '../../app/facts.tsx';
import { counted } from '../../app/format.ts';
import { useStudio } from '../../app/studio.tsx';
import { useDialog, type DialogProps } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { Confirmation } from '../../forms/prompts.tsx';
import { ReportDialog } from '../../forms/report-dialog.tsx';
import { subjectOptions } from '../../selection/subject-options.ts';

function useAllSubjects(): Subject[] {
  return useQuery(trpc.subjects.list.queryOptions({ filter: { excluded: 'show' } })).data ?? [];
}

interface ReassignProps extends DialogProps {
  filter: FrameFilter;
  target: string;
}

export function ReassignDialog({ filter, target, onClose }: ReassignProps): ReactElement {
  const names = [...new Set(useAllSubjects().map(({ name }) => name))];
  const [name, setName] = useState('');
  const subject = name.trim() || null;
  const assign = async (): Promise<void> => {
    const { frames, notes } = await api.frames.reassign.mutate({ filter, subject });
    announce([`Gave ${counted(frames, 'frame')} to ${subject ?? 'nobody'}.`, ...notes].join(' '));
  };
  return (
    <FormDialog
      title={`Subject of ${target}`}
      action={subject ? 'Assign' : 'Assign to nobody'}
      onClose={onClose}
      onSubmit={assign}
    >
      <Autocomplete
        label="Subject"
        description="A new name makes a new subject in the frames’ dataset."
        limit={200}
        data={names}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}

export function MergeSubjectsDialog({
  subjects,
  target,
  onClose,
}: DialogProps & { subjects: readonly Subject[]; target: string }): ReactElement {
  const { go } = useStudio();
  const subjectIds = subjects.map(({ id }) => id);
  const candidates = useAllSubjects().filter(({ id }) => subjects.length > 1 || !subjectIds.includes(id));
  const [intoId, setIntoId] = useState<number | null>(null);
  const merge = async (): Promise<void> => {
    const notes = await api.subjects.merge.mutate({ subjectIds, intoId: intoId! });
    announce([`Merged ${target}.`, ...notes].join(' '));
    go({ filter: { subjectIds: [intoId!] } });
  };
  return (
    <FormDialog
      title={`Merge ${target}`}
      action="Merge"
      disabled={!intoId}
      onClose={onClose}
      onSubmit={merge}
    >
      <Text size="sm">
        For one person under several names. Their frames and personal models go to the subject that you
        choose, whose split and groups stand.
      </Text>
      <Select
        label="Merge into"
        searchable
        limit={500}
        data={subjectOptions(candidates)}
        value={intoId}
        onChange={setIntoId}
      />
    </FormDialog>
  );
}

export function RemoveSubjectDialog({ subject, onClose }: DialogProps & { subject: Subject }): ReactElement {
  const { filter, go } = useStudio();
  const open = useDialog();
  const remove = async (): Promise<void> => {
    const removal = await api.subjects.remove.mutate({ subjectId: subject.id });
    go({ filter: { ...filter, subjectIds: undefined, sequences: undefined } });
    open((dialog) => (
      <ReportDialog {...dialog} title={`Subject ${subject.name} is removed`}>
        <Facts
          labelWidth={190}
          facts={[
            ['Frames removed', removal.frames],
            ['Runs removed', removal.runs],
            ['Personal models removed', removal.personalModels.join(', ')],
            ['Models trained on them, kept', removal.trainedModels.join(', ')],
            ['Backups that hold their labels', removal.backups.join(', ')],
          ]}
        />
      </ReportDialog>
    ));
  };
  return (
    <Confirmation
      destructive
      title={`Remove subject ${subject.name}?`}
      action="Remove"
      onClose={onClose}
      onSubmit={remove}
    >
      Their {counted(subject.frames, 'frame')} here, and any in other datasets, leave the library with their
      labels, thumbnails, runs and personal models. No backup is made, and importing again does not bring them
      back. Source files stay. To set them aside for now, exclude them instead.
    </Confirmation>
  );
}
