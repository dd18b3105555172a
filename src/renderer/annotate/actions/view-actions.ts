import { overlayBox } from '../../canvas/overlay.ts';
import { POSE_SWITCHES } from '../../canvas/pose-marks.ts';
import { pictureBox, ZOOM_STEP } from '../../canvas/viewport.ts';
import { boxOfPoints } from '../hit-test.ts';
import { NO_ADJUSTMENT, autoGamma } from '../image-adjustment.ts';
import { editable, toggleAction, hasPlaced, type Action } from './action.ts';

export const view = {
  fitFaces: { label: 'Fit the faces', keys: ['F'], run: ({ canvas }) => canvas.fit('faces') },
  fitPicture: { label: 'Fit the picture', keys: ['0'], run: ({ canvas }) => canvas.fit('picture') },
  zoomToSelection: {
    label: 'Zoom to the selection',
    keys: ['Z'],
    when: hasPlaced,
    run: ({ editor, canvas }) => canvas.zoomTo(boxOfPoints(editor.landmarks!, editor.placed)),
  },
  zoomIn: {
    label: 'Zoom in',
    keys: ['+', '='],
    repeats: true,
    run: ({ canvas }) => canvas.zoom(ZOOM_STEP),
  },
  zoomOut: {
    label: 'Zoom out',
    keys: ['-'],
    repeats: true,
    run: ({ canvas }) => canvas.zoom(1 / ZOOM_STEP),
  },
  loupe: toggleAction('Loupe', 'L', 'loupe'),
  numbers: toggleAction('Point numbers', 'O', 'numbers'),
  mesh: toggleAction(POSE_SWITCHES.mesh.label, POSE_SWITCHES.mesh.key, 'mesh'),
  axes: toggleAction(POSE_SWITCHES.axes.label, POSE_SWITCHES.axes.key, 'axes'),
  pictureOnly: toggleAction('Hide the landmarks', 'V', 'pictureOnly'),
  autoGamma: {
    label: 'Set the gamma automatically, or reset it',
    keys: ['G'],
    when: editable,
    isOn: ({ state }) => state.adjustment !== NO_ADJUSTMENT,
    run({ editor }) {
      const { adjustment, faces: all, active } = editor.state;
      const picture = editor.navigator.state.picture!;
      const region = overlayBox(all[active] ?? {}) ?? pictureBox(picture);
      editor.set({ adjustment: adjustment === NO_ADJUSTMENT ? autoGamma(picture, region) : NO_ADJUSTMENT });
    },
  },
  shortcuts: { label: 'Shortcuts', keys: ['?'], run: ({ showShortcuts }) => showShortcuts() },
} satisfies Record<string, Action>;
