import { Group, Paper, Text } from '@mantine/core';
import {
  IconFaceId,
  IconGizmo,
  IconMaximize,
  IconMinus,
  IconNumbers,
  IconPlus,
  IconTriangles,
  IconZoomScan,
} from '@tabler/icons-react';
import { useLayoutEffect, useRef, type ReactElement } from 'react';
import { pointAt } from '../../core/shapes/shape.ts';
import { frameName } from '../app/format.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { useStore } from '../app/store.ts';
import { actions } from './actions/index.ts';
import { ActionIconButton, keyOf, useAnnotate, useEditor, useNavigator } from './controls.tsx';
import { pointLabel } from './draw.ts';
import type { Editor } from './editor.ts';

/** What the next click or key would do. */
function hintOf(editor: Editor): string {
  const { landmarks, placed, unplaced, state } = editor;
  const named = (index: number): string => pointLabel(landmarks!, index);
  if (!editor.editable || editor.navigator.state.playing) return '';
  if (state.pictureOnly) return `The landmarks are hidden. Press ${keyOf(actions.pictureOnly)} to show them.`;
  if (state.tool === 'box') return 'Drag a box around a face.';
  if (state.tool === 'hand') return 'Click where point 0 belongs.';
  if (unplaced !== undefined)
    return `Click to place ${named(unplaced)}. ${keyOf(actions.nextPoint)} skips it.`;
  if (placed.length > 1)
    return `${placed.length} points. Drag to move them, or use a handle to scale or rotate.`;
  if (placed.length === 1) {
    const { x, y } = pointAt(landmarks!.points, placed[0]!);
    return `${named(placed[0]!)} · ${x.toFixed(1)}, ${y.toFixed(1)} · arrows nudge`;
  }
  if (state.faces.length > 0) return landmarks ? '' : `${keyOf(actions.refit)} fits the model in this box.`;
  return `There is no face yet. Press ${keyOf(actions.fromModel)} to run the model, or ${keyOf(actions.fromBox)} to draw a box.`;
}

function Hint(): ReactElement {
  const { editor } = useAnnotate();
  const text = useEditor(({ notice }) => notice?.text ?? hintOf(editor));
  const isError = useEditor(({ notice }) => notice?.isError);
  return (
    <Paper
      component="output"
      aria-label="Hint"
      className="canvas-readout hint"
      px="xs"
      py={4}
      fz="xs"
      withBorder
      data-error={isError}
    >
      {text}
    </Paper>
  );
}

function Zoom(): ReactElement {
  return (
    <Text size="xs" w={46} ta="center" className="figures">
      {useStore(useAnnotate().canvas, ({ percent }) => percent)}%
    </Text>
  );
}

function Picture(): ReactElement {
  const { editor, canvas } = useAnnotate();
  const container = useRef<HTMLDivElement>(null);
  const loupe = useRef<HTMLCanvasElement>(null);
  const name = useNavigator(({ frame }) => (frame ? frameName(frame) : 'The frame'));
  const loading = useNavigator(({ picture }) => !picture);
  const working = useStore(editor.commands, ({ running }) => running !== undefined);
  const error = useNavigator(({ pictureError }) => pictureError);
  useLayoutEffect(() => canvas.mount(container.current!, loupe.current!), [canvas]);
  return (
    <>
      <figure
        className="canvas-viewport"
        aria-label={`${name} with its landmarks`}
        aria-busy={loading || working}
      >
        <div ref={container} className="canvas-viewport" />
      </figure>
      <canvas ref={loupe} className="loupe" aria-hidden hidden />
      <div className="canvas-notice">
        <ErrorAlert error={error} />
      </div>
    </>
  );
}

export function CanvasPanel(): ReactElement {
  return (
    <div className="canvas">
      <Picture />
      <Hint />
      <Paper className="canvas-tools" p={2} withBorder>
        <Group gap={0}>
          <ActionIconButton action={actions.zoomOut} icon={IconMinus} />
          <Zoom />
          <ActionIconButton action={actions.zoomIn} icon={IconPlus} />
          <ActionIconButton action={actions.fitFaces} icon={IconFaceId} />
          <ActionIconButton action={actions.fitPicture} icon={IconMaximize} />
          <ActionIconButton action={actions.loupe} icon={IconZoomScan} />
          <ActionIconButton action={actions.numbers} icon={IconNumbers} />
          <ActionIconButton action={actions.mesh} icon={IconTriangles} />
          <ActionIconButton action={actions.axes} icon={IconGizmo} />
        </Group>
      </Paper>
    </div>
  );
}
