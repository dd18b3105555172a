import { useState, type ReactElement } from 'react';
import { Alert, Badge } from '@mantine/core';
import { overlaysOf } from '../canvas/faces.ts';
import { LandmarkCanvas, type SharedView } from '../canvas/landmark-canvas.tsx';
import { ADAPTIVE_LOOK, SDM_LOOK } from '../canvas/looks.ts';
import type { Overlay } from '../canvas/overlay.ts';
import type { FittedFrame } from './frame-loop.ts';

export const LAYERS = { generic: SDM_LOOK, adaptive: ADAPTIVE_LOOK };

export type Shown = Record<keyof typeof LAYERS | 'axes', boolean>;

interface Props {
  frame: FittedFrame | undefined;
  shown: Shown;
}

export function LiveView({ frame, shown }: Props): ReactElement {
  const view = useState<SharedView[0]>({ framing: 'picture' });
  const overlays = (['generic', 'adaptive'] as const).flatMap((layer): Overlay[] =>
    frame?.[layer] && shown[layer] ? overlaysOf(layer, [frame[layer]], LAYERS[layer]) : [],
  );
  const axes: Overlay[] =
    frame?.head && shown.axes ? [{ key: 'axes', look: SDM_LOOK, axes: frame.head }] : [];
  return (
    <LandmarkCanvas
      frameKey={0}
      label="The camera's picture"
      picture={frame?.picture}
      overlays={[...overlays, ...axes]}
      framed={view[0].framing === 'faces' ? overlays : []}
      shared={view}
    >
      {frame?.warning && (
        <Alert className="canvas-notice" color="yellow" variant="default" role="note">
          {frame.warning}
        </Alert>
      )}
      {frame?.recording && (
        <Badge className="canvas-readout" color="red.9" variant="filled">
          Recording
        </Badge>
      )}
    </LandmarkCanvas>
  );
}
