import { overlayBox } from '../../canvas/overlay.ts';
import { POSE_SWITCHES } from '../../canvas/pose-marks.ts';
import { pictureBox, ZOOM_STEP } from '../../canvas/view.ts';
import { boxOfPoints } from '../targets.ts';
import { NEUTRAL, toneFor } from '../tone.ts';
import { editable, flip, hasPlaced, type Action } from './action.ts';

export const view = {
  fitFaces: { label: 'Fit the faces', keys: ['F'], run: ({ surface }) => surface.fit('faces') },
  fitPicture: { label: 'Fit the picture', keys: ['0'], run: ({ surface }) => surface.fit('picture') },
  zoomToSelection: {
    label: 'Zoom to the selection',
    keys: ['Z'],
    when: hasPlaced,
    run: ({ editor, surface }) => surface.zoomTo(boxOfPoints(editor.landmarks!, editor.placed)),
  },
  zoomIn: {
    label: 'Zoom in',
    keys: ['+', '='],
    repeats: true,
    run: ({ surface }) => surface.zoom(ZOOM_STEP),
  },
  zoomOut: {
    label: 'Zoom out',
    keys: ['-'],
    repeats: true,
    run: ({ surface }) => surface.zoom(1 / ZOOM_STEP),
  },
  loupe: flip('Loupe', 'L', 'loupe'),
  numbers: flip('Point numbers', 'O', 'numbers'),
  mesh: flip(POSE_SWITCHES.mesh.label, POSE_SWITCHES.mesh.key, 'mesh'),
  axes: flip(POSE_SWITCHES.axes.label, POSE_SWITCHES.axes.key, 'axes'),
  bare: flip('Picture alone', 'V', 'bare'),
  autoTone: {
    label: 'Even out the light, or reset it',
    keys: ['G'],
    when: editable,
    isOn: ({ state }) => state.tone !== NEUTRAL,
    run({ editor }) {
      const { tone, faces: all, active } = editor.state;
      const picture = editor.navigator.state.picture!;
      const region = overlayBox(all[active] ?? {}) ?? pictureBox(picture);
      editor.set({ tone: tone === NEUTRAL ? toneFor(picture, region) : NEUTRAL });
    },
  },
  shortcuts: { label: 'Shortcuts', keys: ['?'], run: ({ showShortcuts }) => showShortcuts() },
} satisfies Record<string, Action>;
