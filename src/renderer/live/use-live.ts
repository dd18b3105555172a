import { useEffect, useEffectEvent, useState } from 'react';
import { runFrames, type FittedFrame, type LiveSettings, type Recording } from './frame-loop.ts';

export interface Live {
  frame: FittedFrame;
  /** Frames in the last second. */
  rate: number;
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
    const show = (frame: FittedFrame): void => {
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
    runFrames(camera, current, show, stopped.signal).catch(fail);
    return () => stopped.abort();
  }, [camera, ready]);
  const bitmap = live?.frame.picture.bitmap;
  // Konva paints on the next animation frame, and may still hold the last picture until then.
  useEffect(() => () => void setTimeout(() => bitmap?.close(), 250), [bitmap]);
  return live;
}
