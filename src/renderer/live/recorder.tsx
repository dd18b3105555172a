import { Button } from '@mantine/core';
import { IconPlayerRecordFilled, IconPlayerStopFilled } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { trpc } from '../api/client.ts';
import { TextField } from '../forms/fields.tsx';
import type { Recording } from './frame-loop.ts';

interface Props {
  /** Whether frames are coming. */
  ready: boolean;
  recording: Recording | undefined;
  onChange: (recording: Recording | undefined) => void;
}

export function Recorder({ ready, recording, onChange }: Props): ReactElement {
  const [name, setName] = useState('');
  const [subject, setSubject] = useState('');
  const locked = Boolean(recording);
  const start = useMutation(
    trpc.live.startRecording.mutationOptions({ onSuccess: (started) => onChange(started) }),
  );
  return (
    <>
      <TextField label="Dataset" placeholder="recording" disabled={locked} value={name} onChange={setName} />
      <TextField
        label="Subject"
        placeholder="As the dataset"
        disabled={locked}
        value={subject}
        onChange={setSubject}
      />
      <Button
        color="red.9"
        disabled={!ready}
        loading={start.isPending}
        leftSection={recording ? <IconPlayerStopFilled size={14} /> : <IconPlayerRecordFilled size={14} />}
        onClick={() =>
          recording
            ? onChange(undefined)
            : start.mutate({ name: name.trim() || undefined, subject: subject.trim() || undefined })
        }
      >
        {recording ? 'Stop recording' : 'Record'}
      </Button>
    </>
  );
}
