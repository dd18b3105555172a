import { boxCentre } from '../../../core/shapes/shape.ts';
import { overlayBox } from '../../canvas/overlay.ts';
import type { Editor } from '../editor.ts';
import { startFromFaces, startFromModel, startInBox } from '../fitting.ts';
import { editable, hasFace, type Action } from './action.ts';
import { approve } from './frame-actions.ts';
import { points } from './point-actions.ts';

function tool(label: string, key: string, name: 'box' | 'hand'): Action {
  const isOn = (editor: Editor): boolean => editor.state.tool === name;
  const run: Action['run'] = ({ editor }) =>
    editor.set({ tool: isOn(editor) ? 'points' : name, selected: [], pictureOnly: false });
  return { label, keys: [key], isOn, run };
}

export const faces = {
  fromModel: {
    label: 'Start from the model',
    keys: ['M'],
    undo: 'step',
    when: editable,
    async run({ editor, canvas }, step) {
      await startFromModel(editor, step);
      canvas.fit();
    },
  },
  fromBox: tool('Start from a box', 'B', 'box'),
  fromMean: {
    label: 'Start from the mean shape',
    keys: ['N'],
    undo: 'step',
    when: editable,
    async run(context, step) {
      const {
        editor,
        canvas: { visible },
      } = context;
      const { x, y } = boxCentre(visible);
      const aspect = editor.navigator.state.picture!.pixelAspect ?? 1;
      const height = 0.5 * Math.min(visible.width * aspect, visible.height);
      const width = height / aspect;
      await startInBox(editor, step, 'mean', { x: x - width / 2, y: y - height / 2, width, height });
      if (editor.landmarks) points.selectAll.run(context);
    },
  },
  fromPrevious: {
    label: 'Start from the previous frame',
    keys: ['P'],
    undo: 'step',
    when: editable,
    async run({ editor }, step) {
      await editor.request(() => editor.navigator.listed());
      const previous = editor.navigator.beside(-1)?.faces;
      if (previous?.length) startFromFaces(editor, step, previous);
      else editor.notify('The previous frame has no face to copy.');
    },
  },
  byHand: tool('Place a face point by point', 'Shift+N', 'hand'),
  nextFace: {
    label: 'Next face',
    keys: ['C'],
    when: ({ state }) => state.faces.length > 1,
    run({ editor, canvas }) {
      editor.activate((editor.state.active + 1) % editor.state.faces.length);
      const box = overlayBox(editor.state.faces[editor.state.active]!);
      if (box) canvas.zoomTo(box);
    },
  },
  deleteFace: {
    label: 'Delete the face',
    keys: ['Delete', 'Backspace'],
    undo: 'step',
    when: (editor) => hasFace(editor) && editor.state.selected.length === 0,
    run({ editor }, step) {
      editor.deleteFace(step);
      editor.notify('Deleted the face. Undo brings it back.');
    },
  },
  noFace: {
    label: 'Approve as having no face',
    undo: 'step',
    when: (editor) => editor.editable && editor.state.faces.length === 0,
    run: approve,
  },
} satisfies Record<string, Action>;
