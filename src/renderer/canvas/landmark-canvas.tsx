import { useState, type ReactElement, type ReactNode } from 'react';
import { Group, Paper, Text } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconFaceId, IconMaximize, IconMinus, IconPlus } from '@tabler/icons-react';
import { Circle, Image, Layer, Shape, Stage } from 'react-konva';
import { schemeById } from '../../core/shapes/schemes.ts';
import { pointAt } from '../../core/shapes/shape.ts';
import type { Picture } from '../api/pictures.ts';
import { IconButton } from '../forms/icon-button.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { drawOverlay, overlayBox, type Overlay, type PointRef } from './overlay.ts';
import { useGestures } from './use-gestures.ts';
import { fitView, pictureBox, union, zoomView, type Size, type View } from './view.ts';

const ZOOM_STEP = 1.4;
/** From here on the picture's own pixels are shown, as sharp squares. */
const PIXEL_SCALE = 8;

type Framing = 'faces' | 'picture';

interface Viewpoint {
  framing: Framing;
  /** Where the user has zoomed or panned to. */
  chosen?: { frameKey: number; view: View };
}

export type SharedView = [Viewpoint, (viewpoint: Viewpoint) => void];

/** Canvases of equal size that are given this as `shared` zoom and pan together. */
export function useSharedView(): SharedView {
  return useState<Viewpoint>({ framing: 'faces' });
}

export interface ViewProps {
  shared?: SharedView;
  /** What fitting the faces frames; the default is the overlays. */
  framed?: readonly Overlay[];
  /** False hides the zoom bar, and leaves its keys to another canvas. */
  tools?: boolean;
}

interface Props extends ViewProps {
  /** A new key frames the view afresh. */
  frameKey: number;
  label: string;
  picture: Picture | undefined;
  overlays: readonly Overlay[];
  /** Shown over the picture. */
  children?: ReactNode;
}

function framedView(
  framing: Framing,
  picture: Size | undefined,
  overlays: readonly Overlay[],
  screen: Size,
): View {
  const faces = overlays.flatMap((overlay) => overlayBox(overlay) ?? []);
  if (framing === 'faces' && faces.length > 0) return fitView(union(faces), screen, 0.74);
  // The faces count too, so that a point outside the picture can be reached.
  return fitView(union([pictureBox(picture ?? screen), ...faces]), screen, 0.96);
}

function describe({ overlay, index }: PointRef): string {
  const { scheme, points } = overlay.landmarks!;
  const part = schemeById(scheme).parts.find((one) => one.points.includes(index));
  const { x, y } = pointAt(points, index);
  return `Point ${index}${part ? `, ${part.name}` : ''} · ${x.toFixed(1)}, ${y.toFixed(1)}`;
}

/** A picture with landmarks on it, to zoom, pan and, where an overlay allows it, correct. */
export function LandmarkCanvas(props: Props): ReactElement {
  const { frameKey, label, picture, overlays, children, shared, framed = overlays, tools = true } = props;
  const { ref, ...screen } = useElementSize();
  const own = useSharedView();
  const [{ framing, chosen }, setViewpoint] = shared ?? own;
  const view = chosen?.frameKey === frameKey ? chosen.view : framedView(framing, picture, framed, screen);
  const setView = (next: View): void => setViewpoint({ framing, chosen: { frameKey, view: next } });
  const { handlers, active, cursor, overlays: shown } = useGestures(overlays, view, setView);

  const zoom = (factor: number): void =>
    setView(zoomView(view, { x: screen.width / 2, y: screen.height / 2 }, factor));
  const frame = (next: Framing): void => setViewpoint({ framing: next });
  useShortcuts(tools ? { F: () => frame('faces'), 0: () => frame('picture') } : {});

  return (
    <div className="canvas">
      {/* Holding the view from the first touch keeps a corrected face from being framed anew. */}
      <figure
        ref={ref}
        className="canvas-surface"
        aria-label={label}
        aria-busy={!picture || screen.width === 0}
        style={{ cursor }}
        onPointerDownCapture={() => setView(view)}
        {...handlers}
      >
        {screen.width > 0 && screen.height > 0 && (
          <Stage {...screen} x={view.x} y={view.y} scaleX={view.scale} scaleY={view.scale} listening={false}>
            <Layer imageSmoothingEnabled={view.scale < PIXEL_SCALE}>
              {picture && <Image image={picture.bitmap} {...pictureBox(picture)} />}
            </Layer>
            <Layer>
              {shown.map((overlay) => (
                <Shape
                  key={overlay.key}
                  name={overlay.key}
                  sceneFunc={(context) =>
                    drawOverlay(context._context, overlay, {
                      scale: view.scale,
                      radius: 2.6,
                      lineWidth: 1,
                      edged: true,
                    })
                  }
                />
              ))}
              {active && (
                <Circle
                  {...pointAt(active.overlay.landmarks!.points, active.index)}
                  radius={8 / view.scale}
                  stroke="#fff"
                  strokeWidth={1.5 / view.scale}
                />
              )}
            </Layer>
          </Stage>
        )}
      </figure>
      {children}
      {active && (
        <Paper className="canvas-readout" px="xs" py={4} fz="xs">
          {describe(active)}
        </Paper>
      )}
      {tools && (
        <Paper className="canvas-tools" p={2} withBorder>
          <Group gap={0}>
            <IconButton label="Zoom out" icon={IconMinus} onClick={() => zoom(1 / ZOOM_STEP)} />
            <Text size="xs" w={46} ta="center" className="figures">
              {Math.round(view.scale * 100)}%
            </Text>
            <IconButton label="Zoom in" icon={IconPlus} onClick={() => zoom(ZOOM_STEP)} />
            <IconButton label="Fit the faces" keys="F" icon={IconFaceId} onClick={() => frame('faces')} />
            <IconButton
              label="Fit the picture"
              keys="0"
              icon={IconMaximize}
              onClick={() => frame('picture')}
            />
          </Group>
        </Paper>
      )}
    </div>
  );
}
