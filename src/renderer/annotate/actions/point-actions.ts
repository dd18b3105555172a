import {
  about,
  moved,
  shift,
  toggled,
  withHiddenToggled,
  withMissing,
} from '../../../core/editing/point-edits.ts';
import { span } from '../../../core/shapes/scheme.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import { boxCentre, pointAt, pointCount, presentPoints } from '../../../core/shapes/shape.ts';
import type { Editor } from '../editor.ts';
import { refit } from '../fitting.ts';
import { boxOfPoints } from '../hit-test.ts';
import { toggleAction, hasFace, hasPlaced, hasPoints, type Action } from './action.ts';

function allHidden(editor: Editor): boolean {
  return hasPlaced(editor) && editor.placed.every((index) => editor.landmarks!.hidden?.includes(index));
}

function nudge(label: string, modifier: string, by: number): Action {
  const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const;
  return {
    label,
    keys: Object.keys(directions).map((key) => modifier + key),
    undo: 'burst',
    repeats: true,
    directional: true,
    when: hasPlaced,
    run({ editor }, step, chord) {
      const [x, y] = directions[chord!.slice(modifier.length) as keyof typeof directions];
      editor.move(step, editor.placed, (landmarks) => moved(landmarks, editor.placed, shift(by * x, by * y)));
    },
  };
}

/** Acts on the selection if it has several points, and else on the whole face. */
function reshape(label: string, key: string, scale: number, degrees: number): Action {
  const run: Action['run'] = ({ editor }, step) => {
    const indices = editor.placed.length > 1 ? editor.placed : presentPoints(editor.landmarks!.points);
    if (indices.length < 2) return;
    const aspect = editor.navigator.state.picture?.pixelAspect;
    editor.move(step, indices, (landmarks) => {
      const centre = boxCentre(boxOfPoints(landmarks, indices));
      return moved(landmarks, indices, about(centre, scale, (degrees * Math.PI) / 180, aspect));
    });
  };
  return { label, keys: [key], undo: 'burst', repeats: true, when: hasPoints, run };
}

function selectNeighbour(label: string, key: string, by: -1 | 1): Action {
  const run: Action['run'] = ({ editor, canvas }) => {
    const { points } = editor.landmarks!;
    const from = editor.state.selected.at(-1) ?? editor.state.lastMissing ?? (by > 0 ? -1 : 0);
    const index = (from + by + pointCount(points)) % pointCount(points);
    editor.set({ selected: [index] });
    canvas.reveal(pointAt(points, index));
  };
  return { label, keys: [key], repeats: true, when: hasPoints, run };
}

export const points = {
  previousPoint: selectNeighbour('Previous point', 'Q', -1),
  nextPoint: selectNeighbour('Next point', 'E', 1),
  selectPart: {
    label: 'Select the whole part',
    keys: ['W'],
    when: hasPlaced,
    run({ editor }) {
      const { selected } = editor.state;
      const parts = schemeById(editor.landmarks!.scheme).parts.filter((part) =>
        part.points.some((point) => selected.includes(point)),
      );
      editor.set({ selected: [...new Set([...selected, ...parts.flatMap((part) => part.points)])] });
    },
  },
  selectAll: {
    label: 'Select the whole face',
    keys: ['Mod+A'],
    when: hasPoints,
    run: ({ editor }) => editor.set({ selected: span(0, pointCount(editor.landmarks!.points) - 1) }),
  },
  deselect: {
    label: 'Select nothing',
    keys: ['Escape'],
    when: ({ state }) => state.selected.length > 0 || state.tool !== 'points',
    run: ({ editor }) => editor.set({ selected: [], tool: 'points' }),
  },
  nudge: nudge('Nudge by 1 px', '', 1),
  nudgeFinely: nudge('Nudge by 0.1 px', 'Alt+', 0.1),
  nudgeFar: nudge('Nudge by 10 px', 'Shift+', 10),
  hide: {
    label: 'Mark as hidden, or visible',
    keys: ['H'],
    undo: 'step',
    when: hasPlaced,
    isOn: allHidden,
    run({ editor }, step) {
      const label = allHidden(editor) ? 'Mark as visible' : 'Mark as hidden';
      editor.change({ ...step, label }, (landmarks) => withHiddenToggled(landmarks, editor.placed));
    },
  },
  markMissing: {
    label: 'Mark as missing',
    keys: ['X', 'Delete', 'Backspace'],
    undo: 'step',
    when: hasPlaced,
    run({ editor }, step) {
      const { placed } = editor;
      const pins = editor.state.pins.filter((pin) => !placed.includes(pin));
      editor.change(step, (landmarks) => withMissing(landmarks, placed), { pins });
      // Left selected, the point would be placed again by the next click.
      editor.set({ selected: [], lastMissing: placed.at(-1) });
    },
  },
} satisfies Record<string, Action>;

export const shape = {
  pin: {
    label: 'Pin or unpin',
    keys: ['T'],
    writes: true,
    when: hasPlaced,
    isOn: (editor) => hasPlaced(editor) && editor.placed.every((index) => editor.state.pins.includes(index)),
    run: ({ editor }) => editor.setPins(toggled(editor.state.pins, editor.placed)),
  },
  unpinAll: {
    label: 'Unpin all',
    keys: ['Shift+T'],
    writes: true,
    when: ({ state }) => state.pins.length > 0,
    run: ({ editor }) => editor.setPins([]),
  },
  refit: {
    label: 'Refit around the pins',
    keys: ['R'],
    undo: 'step',
    when: hasFace,
    run: ({ editor }, step) => refit(editor, step),
  },
  live: toggleAction('Refit after each drag', 'Shift+R', 'live'),
  rotateLeft: reshape('Rotate left', ',', 1, -1),
  rotateRight: reshape('Rotate right', '.', 1, 1),
  shrink: reshape('Shrink', '<', 1 / 1.02, 0),
  grow: reshape('Enlarge', '>', 1.02, 0),
} satisfies Record<string, Action>;
