import { Alert, Badge, Button, Text } from '@mantine/core';
import { useSetState, useThrottledValue } from '@mantine/hooks';
import { memo, useEffect, useEffectEvent, useState, type ReactElement, type ReactNode } from 'react';
import { ADAPTIVE_STYLE, SDM_STYLE } from '../../core/report/marker-styles.ts';
import { counted } from '../../core/wording.ts';
import { Facts, Section, type Fact } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { confidenceText } from '../canvas/confidence.ts';
import { LandmarkCanvas, type SharedView } from '../canvas/landmark-canvas.tsx';
import { MarkerIcon } from '../canvas/markers.tsx';
import { overlaysOf, type Overlay } from '../canvas/overlay.ts';
import { CheckField } from '../forms/fields.tsx';
import { runFrames, type FittedFrame, type LiveSettings, type Recording } from './frame-loop.ts';

/** The numbers are updated only this often, so that they can be read. */
const READOUT_MS = 200;
const LABELS = { generic: 'Generic', adaptive: 'Adaptive', axes: 'Pose axes' };

const LAYERS = { generic: SDM_STYLE, adaptive: ADAPTIVE_STYLE };

type Shown = Record<keyof typeof LAYERS | 'axes', boolean>;

/** With no answer for this long, what was last seen is no longer live. */
const STALL_MS = 2000;

interface Live {
  frame: FittedFrame;
  /** Frames in the last second. */
  rate: number;
  /** No frame is coming through, so the last one tells nothing of the present, and nothing is being recorded. */
  stalled?: boolean;
  /** The latest recording, and how many frames the library has confirmed. */
  recorded?: Recording & { frames: number };
}

/** Fits the frames of `camera` while there is one. New settings apply from the next frame. */
function useLive(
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

interface ViewProps {
  live: Live | undefined;
  /** Whether a recording is asked for. */
  recording: boolean;
  shown: Shown;
}

function LiveView({ live, recording, shown }: ViewProps): ReactElement {
  const frame = live?.stalled ? undefined : live?.frame;
  const notice = live?.stalled
    ? `No frame is coming through${recording ? ', so nothing is being saved' : ''}. Waiting for the tracker and the camera…`
    : frame?.warning;
  const view = useState<SharedView[0]>({ framing: 'picture' });
  const overlays = (['generic', 'adaptive'] as const).flatMap((layer): Overlay[] =>
    frame?.[layer] && shown[layer] ? overlaysOf(layer, [frame[layer]], LAYERS[layer]) : [],
  );
  const axes: Overlay[] =
    frame?.head && shown.axes ? [{ key: 'axes', style: SDM_STYLE, axes: frame.head }] : [];
  return (
    <LandmarkCanvas
      frameKey={0}
      label="The camera's picture"
      picture={live?.frame.picture}
      overlays={[...overlays, ...axes]}
      framed={view[0].framing === 'faces' ? overlays : []}
      shared={view}
    >
      {notice && (
        <Alert className="canvas-notice" color="yellow" variant="default" role="note">
          {notice}
        </Alert>
      )}
      {recording && frame?.recording && (
        <Badge className="canvas-readout" color="red.9" variant="filled">
          Recording
        </Badge>
      )}
    </LandmarkCanvas>
  );
}

function factsOf({ frame: { picture, generic, adaptive, head }, rate }: Live): Fact[] {
  const angle = (name: 'yaw' | 'pitch' | 'roll'): string => (head ? `${Math.round(head.pose[name])}°` : '–');
  const confidence = (adaptive ?? generic)?.confidence;
  return [
    ['Picture', `${picture.width} × ${picture.height}`],
    ['Frames per second', rate],
    ['Confidence', confidence === undefined ? 'No face in view' : confidenceText(confidence)],
    ['Pose', head?.poseClass ?? '–'],
    ['Yaw', angle('yaw')],
    ['Pitch', angle('pitch')],
    ['Roll', angle('roll')],
  ];
}

interface ReadoutProps {
  live: Live | undefined;
  running: boolean;
  shown: Shown;
  setShown: (change: Partial<Shown>) => void;
}

const Readout = memo(function Readout({ live, running, shown, setShown }: ReadoutProps): ReactElement {
  const { go } = useStudio();
  const recorded = live?.recorded;
  return (
    <aside className="side right" aria-label="Live results">
      <Section title="Show">
        {(['generic', 'adaptive', 'axes'] as const).map((layer) => (
          <CheckField
            key={layer}
            label={
              <>
                {LABELS[layer]} {layer !== 'axes' && <MarkerIcon {...LAYERS[layer]} />}
              </>
            }
            checked={shown[layer]}
            onChange={(checked) => setShown({ [layer]: checked })}
          />
        ))}
      </Section>
      {running && live && !live.stalled && (
        <Section title="Now" className="section figures">
          <Facts facts={factsOf(live)} labelWidth={120} />
        </Section>
      )}
      {recorded && (
        <Section title="Recorded">
          <Text size="xs" className="wraps">
            {counted(recorded.frames, 'frame')} saved in {recorded.name}
          </Text>
          <Button
            variant="default"
            onClick={() => go({ screen: 'library', filter: { datasetIds: [recorded.datasetId] } })}
          >
            Open in the library
          </Button>
        </Section>
      )}
    </aside>
  );
});

interface Props {
  camera: MediaStream | undefined;
  settings: LiveSettings | undefined;
  onFailure: (error: unknown) => void;
  /** In place of the picture, while there is no camera. */
  children: ReactNode;
}

/** Holds everything that changes with each frame, so that the settings are not rendered again. */
export function LiveStage({ camera, settings, onFailure, children }: Props): ReactElement {
  const [shown, setShown] = useSetState({ generic: true, adaptive: true, axes: true });
  const live = useLive(camera, settings, onFailure);
  const read = useThrottledValue(live, READOUT_MS);
  return (
    <>
      {camera ? <LiveView live={live} recording={Boolean(settings?.recording)} shown={shown} /> : children}
      <Readout live={read} running={Boolean(camera)} shown={shown} setShown={setShown} />
    </>
  );
}
