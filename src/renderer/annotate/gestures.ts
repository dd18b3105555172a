import { about, moved, shift, toggled, withPoints } from '../../core/editing/point-edits.ts';
import type { Landmarks } from '../../core/records/frame.ts';
import type { Affine } from '../../core/shapes/affine.ts';
import { boxCentre, pointAt, presentPoints, type Box, type Point } from '../../core/shapes/shape.ts';
import { panView, fromScreen, type Viewport } from '../canvas/viewport.ts';
import type { Editor } from './editor.ts';
import { placePoint, refit, startInBox } from './fitting.ts';
import { boxBetween, boxOfPoints, contains, type Target } from './hit-test.ts';

/** A box with a shorter side than this on the screen is taken for an accidental drag. */
const MIN_BOX_SIDE = 8;

/** The preview of a drag that has not ended yet. */
export interface Draft {
  edit?: (landmarks: Landmarks<'stored'>) => Landmarks<'stored'>;
  box?: Box<'stored'>;
  view?: Viewport;
}

/** One press of a mouse button. `at` and `onScreen` are the same place. */
export interface Gesture {
  drag(at: Point<'stored'>, onScreen: Point<'screen'>): Draft;
  drop?(draft: Draft): void;
  /** The button came up where it went down. */
  click?(): void;
}

export function pan(view: Viewport, from: Point<'screen'>): Gesture {
  return { drag: (_at, to) => ({ view: panView(view, from, to) }) };
}

/** Refits the unpinned points, unless the frame has changed by the time that the command runs. */
function refitAfterDrag(editor: Editor): void {
  const { edits, frame } = editor;
  const unchanged = (): boolean => edits === editor.edits && frame!.id === editor.frame!.id;
  editor.runEdit(() => unchanged() && refit(editor, { label: 'Refit', undo: 'follows' }));
}

function transform(
  editor: Editor,
  verb: string,
  motion: (at: Point<'stored'>, centre: Point<'stored'>) => Affine,
): Gesture {
  const start = editor.landmarks!;
  const indices = editor.placed;
  const centre = boxCentre(boxOfPoints(start, indices));
  const label = `${verb} ${indices.length === 1 ? `point ${indices[0]}` : `${indices.length} points`}`;
  return {
    drag(at) {
      const { points } = moved(start, indices, motion(at, centre));
      // Only the held points are replaced, as a refit may move the others during the drag.
      return { edit: (landmarks) => withPoints(landmarks, indices, (index) => pointAt(points, index)) };
    },
    drop({ edit }) {
      editor.move({ label }, indices, edit!);
      if (editor.state.live && !editor.isWholeFace(indices)) refitAfterDrag(editor);
    },
  };
}

function drawBox(editor: Editor, from: Point<'stored'>, view: Viewport): Gesture {
  return {
    drag: (at) => ({ box: boxBetween(from, at) }),
    drop({ box }) {
      if (Math.min(box!.width * view.aspect, box!.height) * view.scale < MIN_BOX_SIDE) return;
      editor.set({ tool: 'points' });
      editor.runEdit(() => startInBox(editor, { label: 'Start from a box' }, 'box', box!));
    },
  };
}

/** A drag selects the points in a box; a click adds what is under it, or takes it out. */
function select(editor: Editor, from: Point<'stored'>, clicked: readonly number[]): Gesture {
  return {
    drag: (at) => ({ box: boxBetween(from, at) }),
    drop({ box }) {
      const points = editor.landmarks?.points ?? new Float64Array();
      editor.set({
        selected: presentPoints(points).filter((index) => contains(box!, pointAt(points, index))),
      });
    },
    click: () => editor.set({ selected: toggled(editor.state.selected, clicked) }),
  };
}

/** What the main button starts when it goes down on `target`. */
export function beginGesture(
  editor: Editor,
  view: Viewport,
  onScreen: Point<'screen'>,
  target: Target | undefined,
  withShift: boolean,
): Gesture {
  const from = fromScreen(view, onScreen);
  const { tool } = editor.state;
  if (tool === 'box') return drawBox(editor, from, view);
  if (tool === 'hand' || editor.unplaced !== undefined) {
    return { ...pan(view, onScreen), click: () => placePoint(editor, from) };
  }
  const held = target && 'face' in target ? target : undefined;
  if (held) editor.activate(held.face);
  if (withShift) return select(editor, from, held?.points ?? []);
  if (!target || target.kind === 'face')
    return { ...pan(view, onScreen), click: () => editor.set({ selected: [] }) };

  // Distances and angles are measured as on the screen, where a video's pixels may be stretched.
  const polar = (at: Point<'stored'>, centre: Point<'stored'>): { radius: number; angle: number } => {
    const [x, y] = [view.aspect * (at.x - centre.x), at.y - centre.y];
    return { radius: Math.hypot(x, y), angle: Math.atan2(y, x) };
  };
  if (target.kind === 'scale')
    return transform(editor, 'Scale', (at, centre) =>
      about(centre, Math.max(0.05, polar(at, centre).radius / polar(from, centre).radius), 0),
    );
  if (target.kind === 'rotate')
    return transform(editor, 'Rotate', (at, centre) =>
      about(centre, 1, polar(at, centre).angle - polar(from, centre).angle, view.aspect),
    );
  const selected = held?.points ?? [];
  if (!selected.every((index) => editor.state.selected.includes(index))) editor.set({ selected });
  const move = transform(editor, 'Move', (at) => shift(at.x - from.x, at.y - from.y));
  return { ...move, click: () => editor.set({ selected }) };
}
