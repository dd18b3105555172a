import { Group, Paper, Text } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconFaceId, IconMaximize, IconMinus, IconPlus } from '@tabler/icons-react';
import { useState, type HTMLAttributes, type ReactElement, type ReactNode } from 'react';
import { Layer, Shape, Stage } from 'react-konva';
import type { Point } from '../../core/shapes/shape.ts';
import type { Picture } from '../api/pictures.ts';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { drawOverlay, drawPicture, overlayBox, screenContext, type Overlay } from './overlay.ts';
import {
  ZOOM_STEP,
  framedView,
  panView,
  pointerIn,
  screenCentre,
  stageAttributes,
  wheelZoom,
  zoomView,
  type Framing,
  type Viewport,
} from './viewport.ts';

const PEN = { radius: 2.6, lineWidth: 1, outlined: true };

interface Viewpoint {
  framing: Framing;
  /** Where the user has zoomed or panned to. */
  chosen?: { frameKey: number; view: Viewport };
}

export type SharedView = [Viewpoint, (viewpoint: Viewpoint) => void];

/** Props for an element on which the wheel zooms and a drag pans. */
function usePanAndZoom(view: Viewport, setView: (view: Viewport) => void): HTMLAttributes<HTMLElement> {
  const [grip, setGrip] = useState<{ from: Point<'screen'>; view: Viewport }>();
  return {
    style: { cursor: grip ? 'grabbing' : 'grab' },
    onPointerDown(event) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setGrip({ from: pointerIn(event.currentTarget, event), view });
    },
    onPointerMove: (event) =>
      grip && setView(panView(grip.view, grip.from, pointerIn(event.currentTarget, event))),
    onLostPointerCapture: () => setGrip(undefined),
    onWheel: (event) => grip ?? setView(wheelZoom(view, pointerIn(event.currentTarget, event), event.deltaY)),
  };
}

/** Canvases of equal size that are given this as `shared` zoom and pan together. */
export function useSharedView(): SharedView {
  return useState<Viewpoint>({ framing: 'faces' });
}

export interface ViewProps {
  shared?: SharedView;
  /** The overlays that “Fit the faces” zooms to. The default is all of them. */
  framed?: readonly Overlay[];
  /** False hides the zoom bar, and leaves its keys to another canvas. */
  tools?: boolean;
}

interface Props extends ViewProps {
  /** The zoom and pan are reset whenever this changes. */
  frameKey: number;
  label: string;
  picture: Picture | undefined;
  overlays: readonly Overlay[];
  /** Draws under the overlays. */
  drawUnder?: (context: CanvasRenderingContext2D, view: Viewport) => void;
  /** More buttons for the zoom bar. */
  buttons?: ReactNode;
  /** The children are shown over the picture. */
  children?: ReactNode;
}

/** A picture with landmarks on it, to zoom and pan. */
export function LandmarkCanvas(props: Props): ReactElement {
  const { frameKey, label, picture, overlays, children, shared, framed = overlays, tools = true } = props;
  const { ref, ...screen } = useElementSize();
  const own = useSharedView();
  const [{ framing, chosen }, setViewpoint] = shared ?? own;
  const faces = framed.flatMap((overlay) => overlayBox(overlay) ?? []);
  const view = chosen?.frameKey === frameKey ? chosen.view : framedView(framing, picture, faces, screen);
  const setView = (next: Viewport): void => setViewpoint({ framing, chosen: { frameKey, view: next } });
  const gestures = usePanAndZoom(view, setView);

  const zoom = (factor: number): void => setView(zoomView(view, screenCentre(screen), factor));
  const frame = (next: Framing): void => setViewpoint({ framing: next });
  useShortcuts(tools ? { F: () => frame('faces'), 0: () => frame('picture') } : {});

  return (
    <div className="canvas">
      <figure
        ref={ref}
        className="canvas-viewport"
        aria-label={label}
        aria-busy={!picture || screen.width === 0}
        {...gestures}
      >
        {screen.width > 0 && screen.height > 0 && (
          <Stage {...screen} {...stageAttributes(view)} listening={false}>
            <Layer>
              <Shape sceneFunc={(layer) => picture && drawPicture(screenContext(layer), view, picture)} />
            </Layer>
            <Layer>
              <Shape
                sceneFunc={(layer) => {
                  const context = screenContext(layer);
                  props.drawUnder?.(context, view);
                  for (const overlay of overlays) drawOverlay(context, view, overlay, PEN);
                }}
              />
            </Layer>
          </Stage>
        )}
      </figure>
      {children}
      {tools && (
        <Paper className="canvas-tools" p={2} withBorder>
          <Group gap={0}>
            <IconButton label="Zoom out" data-repeats icon={IconMinus} onClick={() => zoom(1 / ZOOM_STEP)} />
            <Text size="xs" w={46} ta="center" className="figures">
              {Math.round(view.scale * 100)}%
            </Text>
            <IconButton label="Zoom in" data-repeats icon={IconPlus} onClick={() => zoom(ZOOM_STEP)} />
            <IconButton label="Fit the faces" keys="F" icon={IconFaceId} onClick={() => frame('faces')} />
            <IconButton
              label="Fit the picture"
              keys="0"
              icon={IconMaximize}
              onClick={() => frame('picture')}
            />
            {props.buttons}
          </Group>
        </Paper>
      )}
    </div>
  );
}
