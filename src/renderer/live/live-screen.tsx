import { Button } from '@mantine/core';
import { IconPlayerRecordFilled, IconPlayerStopFilled, IconVideo, IconVideoOff } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { OnlineOptions } from '../../contracts/models.ts';
import { messageOf } from '../../core/errors.ts';
import { trpc } from '../api/client.ts';
import { Empty, Section } from '../app/layout.tsx';
import { SelectField, TextField } from '../forms/fields.tsx';
import { ModelField, useModel } from '../models/model-field.tsx';
import { OnlineMethodField, ResetPeriodField } from '../models/online-fields.tsx';
import type { Recording } from './frame-loop.ts';
import { LiveStage } from './live-stage.tsx';
import { useCamera, useCameraList, type CameraError } from './use-camera.ts';

const OFF = {
  title: 'The camera is off',
  text: 'See the generic and the adaptive landmarks on your own face. No picture is kept unless you record.',
};
const STARTING = { title: 'Starting the camera', text: 'You may be asked to allow it.' };

export default function LiveScreen(): ReactElement {
  const [request, setRequest] = useState<{ deviceId?: string }>();
  const [chosen, setChosen] = useState<string>();
  const [failure, setFailure] = useState<CameraError>();
  const [modelName, setModelName] = useState<string>();
  const [method, setMethod] = useState<OnlineOptions['method'] | undefined>('auto');
  const [resetPeriod, setResetPeriod] = useState<number>();
  const [recording, setRecording] = useState<Recording>();
  const { stream, fault = failure } = useCamera(request);
  const cameras = useCameraList(stream);
  const model = useModel(modelName);
  const adapts = !model || model.capabilities.includes('adapt');
  const online = adapts && method ? { method, resetPeriod: resetPeriod || undefined } : undefined;
  const deviceId = cameras.find(({ value }) => value === chosen)?.value;

  const turn = (next: typeof request, why?: CameraError): void => {
    setRecording(undefined);
    setFailure(why);
    setRequest(next);
  };
  const chooseCamera = (next: string): void => {
    setChosen(next);
    if (request) turn({ deviceId: next });
  };
  return (
    <>
      <nav className="side" aria-label="Live settings">
        <div className="scrolls">
          <div className="section">
            <SelectField
              label="Camera"
              placeholder="The default camera"
              data={cameras}
              disabled={cameras.length === 0 || Boolean(recording && stream)}
              value={stream?.getVideoTracks()[0]?.getSettings().deviceId ?? deviceId}
              onChange={chooseCamera}
            />
            {stream && (
              <Button variant="default" onClick={() => turn(undefined)}>
                Stop the camera
              </Button>
            )}
          </div>
          <div className="section">
            <ModelField model={model} onChange={setModelName} />
            <OnlineMethodField value={online?.method} disabled={!adapts} onChange={setMethod} />
            {online && (
              <ResetPeriodField method={online.method} value={resetPeriod} onChange={setResetPeriod} />
            )}
          </div>
          <Section title="Record into the library">
            <Recorder ready={Boolean(stream)} recording={stream && recording} onChange={setRecording} />
          </Section>
        </div>
      </nav>
      <LiveStage
        camera={stream}
        settings={model && { model: model.ref, online, recording }}
        onFailure={(error) => turn(undefined, { title: 'The live view has stopped', text: messageOf(error) })}
      >
        <Empty icon={fault ? IconVideoOff : IconVideo} {...(fault ?? (request ? STARTING : OFF))}>
          {(fault ?? !request) && (
            <Button onClick={() => turn({ deviceId })}>{fault ? 'Try again' : 'Start the camera'}</Button>
          )}
        </Empty>
      </LiveStage>
    </>
  );
}

interface Props {
  /** Whether frames are coming. */
  ready: boolean;
  recording: Recording | undefined;
  onChange: (recording: Recording | undefined) => void;
}

function Recorder({ ready, recording, onChange }: Props): ReactElement {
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
