import { useEffect, useEffectEvent, useState } from 'react';
import { runFrames, type FittedFrame, type LiveSettings, type Recording } from './frame-loop.ts';

/** With no answer for this long, what was last seen is no longer live. */
const STALL_MS = 2000;

export interface Live {
  frame: FittedFrame;
  /** Frames in the last second. */
  rate: number;
  /** No frame is coming through, so the last one tells nothing of the present, and nothing is being recorded. */
  stalled?: boolean;
  /** The latest recording, and how many frames the library has confirmed. */
  recorded?: Recording & { frames: number };
}

/** Fits the frames of `camera` while there is one. New settings apply from the next frame. */
export function useLive(
  camera: MediaStream | undefined,
  settings: LiveSettings | undefined,
  onFailure: (error: unknown) => void,
): Live | undefined {
  const [live, setLive] = useState<Live>();
  const current = useEffectEvent(() => settings!);
  const fail = useEffectEvent(onFailure);
  const ready = settings !== undefined;
  useEffect(() => {
    if (!camera || !ready) return undefined;
    const stopped = new AbortController();
    const times: number[] = [];
    let watchdog: number | undefined;
    const stall = (): void => setLive((last) => last && { ...last, stalled: true });
    const show = (frame: FittedFrame): void => {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(stall, STALL_MS);
      times.push(performance.now());
      while (times[0]! <= times.at(-1)! - 1000) times.shift();
      const rate = times.length;
      const { recording } = frame;
      setLive((last) => {
        const before = last?.recorded?.datasetId === recording?.datasetId ? last?.recorded?.frames : 0;
        return {
          frame,
          rate,
          recorded: recording ? { ...recording, frames: (before ?? 0) + 1 } : last?.recorded,
        };
      });
    };
    // A late failure must not turn off a camera that has been started since.
    runFrames(camera, current, show, stopped.signal).catch(
      (error: unknown) => stopped.signal.aborted || fail(error),
    );
    return () => stopped.abort();
  }, [camera, ready]);
  const bitmap = live?.frame.picture.bitmap;
  // Konva paints on the next animation frame, and may still hold the last picture until then.
  useEffect(() => () => void setTimeout(() => bitmap?.close(), 250), [bitmap]);
  return live;
}
