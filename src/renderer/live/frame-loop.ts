import type { FaceJson } from '../../contracts/library.ts';
import type { LiveFit } from '../../contracts/live.ts';
import type { OnlineOptions } from '../../contracts/models.ts';
import { api } from '../api/client.ts';
import { reportIfOverdue } from '../api/connection.ts';
import type { Picture } from '../api/pictures.ts';

const JPEG_QUALITY = 0.92;
/** One frame is being fitted while the next waits. Others are dropped, so that the picture never falls behind. */
const FRAMES_UNDER_WAY = 2;

/** Only Chromium has this. Unlike video frame callbacks, it goes on delivering frames while the window is hidden. */
declare const MediaStreamTrackProcessor:
  (new (init: { track: MediaStreamTrack }) => { readable: ReadableStream<VideoFrame> }) | undefined;

export interface Recording {
  datasetId: number;
  name: string;
}

export interface LiveSettings {
  model: string;
  online?: Pick<OnlineOptions, 'method'> & Partial<OnlineOptions>;
  recording?: Recording;
}

/** A picture with its own landmarks. Whoever is given it closes its bitmap. */
export interface FittedFrame extends LiveFit<FaceJson> {
  picture: Picture;
  /** The recording that now holds it. */
  recording?: Recording;
}

/** Calls `take` with each frame of the camera, which it must copy at once. */
async function watch(
  stream: MediaStream,
  signal: AbortSignal,
  take: (source: CanvasImageSource, width: number, height: number) => void,
): Promise<void> {
  if (typeof MediaStreamTrackProcessor === 'function') {
    for await (const frame of new MediaStreamTrackProcessor({ track: stream.getVideoTracks()[0]! })
      .readable) {
      if (!signal.aborted) take(frame, frame.displayWidth, frame.displayHeight);
      frame.close();
      if (signal.aborted) return;
    }
    return;
  }
  const video = Object.assign(document.createElement('video'), { srcObject: stream, muted: true });
  await video.play();
  while (!signal.aborted) {
    take(video, video.videoWidth, video.videoHeight);
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  }
}

/** Sends the camera's frames to be fitted, in order, until `signal` or the first failure. */
export async function runFrames(
  camera: MediaStream,
  settings: () => LiveSettings,
  show: (frame: FittedFrame) => void,
  signal: AbortSignal,
): Promise<void> {
  const stream = crypto.randomUUID();
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  const starts = new WeakMap<Recording, number>();
  const failure = Promise.withResolvers<never>();
  let last = Promise.resolve();
  let underWay = 0;
  const watching = watch(camera, signal, (source, width, height) => {
    if (underWay === FRAMES_UNDER_WAY) return;
    underWay++;
    const { recording, ...fitting } = settings();
    const now = performance.now();
    if (recording && !starts.has(recording)) starts.set(recording, now);
    const record = recording && {
      datasetId: recording.datasetId,
      seconds: Math.round(now - starts.get(recording)!) / 1000,
    };
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.drawImage(source, 0, 0);
    // toBlob would wait for the page to be idle.
    const jpeg = canvas.toDataURL('image/jpeg', JPEG_QUALITY).split(',')[1]!;
    const bitmap = createImageBitmap(canvas);
    last = last.then(async () => {
      const fit = await reportIfOverdue(api.live.frame.mutate({ ...fitting, stream, jpeg, record }));
      underWay--;
      show({ ...fit, recording, picture: { bitmap: await bitmap, width, height } });
    });
    last.catch(failure.reject);
  });
  await Promise.race([watching, failure.promise]);
}
