import { useEffect, useState } from 'react';
import { messageOf } from '../../core/errors.ts';

/** This is enough for a face in front of a computer. With `ideal`, no camera is ruled out. */
const FORMAT = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 60 } };

export interface CameraError {
  title: string;
  text: string;
}

const NO_CAMERA = { title: 'No camera was found', text: 'Connect one, and try again.' };
const IN_USE = {
  title: 'The camera would not start',
  text: 'Another program may be using it. Close that, and try again.',
};
const LOST = { title: 'The camera has stopped', text: 'It was unplugged, or its use was forbidden.' };

/** The keys are the names of getUserMedia's errors. */
const ERRORS: Record<string, CameraError> = {
  NotFoundError: NO_CAMERA,
  OverconstrainedError: NO_CAMERA,
  NotReadableError: IN_USE,
  AbortError: IN_USE,
  NotAllowedError: {
    title: 'The camera was refused',
    text: "Allow it for Lineament, in the browser's settings for this page or the system's privacy settings, and try again.",
  },
};

export interface Camera {
  stream?: MediaStream;
  fault?: CameraError;
}

/** A new `request` opens the camera afresh, and none turns it off. So does leaving the screen. */
export function useCamera(request: { deviceId?: string } | undefined): Camera {
  const [opened, setOpened] = useState<Camera & { request: object }>();
  useEffect(() => {
    if (!request) return undefined;
    let wanted = true;
    const video = { ...FORMAT, deviceId: request.deviceId ? { exact: request.deviceId } : undefined };
    const opening = navigator.mediaDevices.getUserMedia({ video }).then(
      (stream) => {
        stream.getVideoTracks()[0]!.addEventListener('ended', () => setOpened({ request, fault: LOST }));
        if (wanted) setOpened({ request, stream });
        return stream;
      },
      (error: Error) => {
        if (wanted)
          setOpened({ request, fault: ERRORS[error.name] ?? { ...IN_USE, text: messageOf(error) } });
      },
    );
    return () => {
      wanted = false;
      void opening.then((stream) => stream?.getTracks().forEach((track) => track.stop()));
    };
  }, [request]);
  return opened && opened.request === request ? opened : {};
}

/** Browsers name cameras only once one has been opened, so the list is read again for each `stream`. */
export function useCameraList(stream: MediaStream | undefined): { value: string; label: string }[] {
  const [devices, setDevices] = useState<MediaDeviceInfo[]>([]);
  useEffect(() => {
    const list = (): void => void navigator.mediaDevices.enumerateDevices().then(setDevices);
    list();
    navigator.mediaDevices.addEventListener('devicechange', list);
    return () => navigator.mediaDevices.removeEventListener('devicechange', list);
  }, [stream]);
  return devices
    .filter(({ kind, deviceId }) => kind === 'videoinput' && deviceId)
    .map(({ deviceId, label }, index) => ({ value: deviceId, label: label || `Camera ${index + 1}` }));
}
