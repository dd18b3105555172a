import { useState, type ReactElement } from 'react';
import { Alert, Badge } from '@mantine/core';
import { ADAPTIVE_STYLE, SDM_STYLE } from '../../core/report/marker-styles.ts';
import { LandmarkCanvas, type SharedView } from '../canvas/landmark-canvas.tsx';
import { overlaysOf, type Overlay } from '../canvas/overlay.ts';
import type { Live } from './use-live.ts';

export const LAYERS = { generic: SDM_STYLE, adaptive: ADAPTIVE_STYLE };

export type Shown = Record<keyof typeof LAYERS | 'axes', boolean>;

interface Props {
  live: Live | undefined;
  /** Whether a recording is asked for. */
  recording: boolean;
  shown: Shown;
}

export function LiveView({ live, recording, shown }: Props): ReactElement {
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
