import { renumbered } from '../../../core/editing/point-edits.ts';
import { hasPoint, pointAt } from '../../../core/shapes/shape.ts';
import { api, queryClient, refresh, type Outputs } from '../../api/client.ts';
import { confidenceText, leastConfidentFirst } from '../../canvas/confidence.ts';
import { pointLabel } from '../draw.ts';
import type { Editor } from '../editor.ts';
import { fitQualityQuery, fitQualityRequest } from '../fitting.ts';
import { hasPoints, type Action, type ActionContext } from './action.ts';

type Suspect = Outputs['review']['ofFrame'][number];

/** The suspect points are ringed and not selected, so that an arrow key still goes to another frame. */
export function showSuspect({ editor, canvas }: ActionContext, { face, points, reason }: Suspect): void {
  if (!editor.state.faces[face]) return;
  editor.activate(face);
  editor.set({ selected: [] });
  const shape = editor.landmarks?.points;
  if (shape && hasPoint(shape, points[0]!)) canvas.reveal(pointAt(shape, points[0]!));
  editor.notify(reason);
}

/** The suspects of this frame that are not reviewed yet, with that of the active face first. */
async function openSuspects(editor: Editor): Promise<Suspect[]> {
  await editor.request(() => editor.labels.saved());
  const suspects = await editor.request(() => api.review.ofFrame.query({ frameId: editor.frame!.id }));
  const isActive = ({ face }: Suspect): number => Number(face === editor.state.active);
  return suspects.filter(({ state }) => state === 'open').sort((a, b) => isActive(b) - isActive(a));
}

async function step(context: ActionContext, by: -1 | 1): Promise<void> {
  const { editor } = context;
  await editor.request(() => editor.labels.saved());
  const suspect = await editor.request(() => api.review.beside.query({ frameId: editor.frame!.id, by }));
  if (!suspect) return editor.notify('No other suspect is waiting.');
  await editor.request(() => editor.labels.load([suspect.frameId]));
  await editor.navigator.visit(suspect.frameId);
  if (editor.frame!.id === suspect.frameId) showSuspect(context, suspect);
}

export const review = {
  leastConfident: {
    label: 'Least confident point, then the next',
    keys: ['U'],
    when: hasPoints,
    async run({ editor, canvas }) {
      await editor.request(() => editor.modelKnown());
      const quality = await editor.request(() =>
        queryClient.fetchQuery(fitQualityQuery(fitQualityRequest(editor)!)),
      );
      const { pins, selected } = editor.state;
      const order = leastConfidentFirst(quality?.pointConfidence ?? []).filter(
        (point) => !pins.includes(point),
      );
      const point = order[(order.indexOf(selected.length === 1 ? selected[0]! : -1) + 1) % order.length];
      if (point === undefined) return editor.notify('Every point that the model can rate is pinned.');
      editor.set({ selected: [point] });
      canvas.reveal(pointAt(editor.landmarks!.points, point));
      editor.notify(
        `${pointLabel(editor.landmarks!, point)} · confidence ${confidenceText(quality!.pointConfidence[point]!)}`,
      );
    },
  },
  nextSuspect: { label: 'Next suspect label', keys: ['J'], run: (context) => step(context, 1) },
  previousSuspect: {
    label: 'Previous suspect label',
    keys: ['Shift+J'],
    run: (context) => step(context, -1),
  },
  dismiss: {
    label: 'Dismiss the suspect and go on',
    keys: ['K'],
    writes: true,
    async run(context) {
      const [suspect, another] = await openSuspects(context.editor);
      if (!suspect) return context.editor.notify('No suspect is waiting in this frame.');
      const { edits, frame } = context.editor;
      await context.editor.changeInLibrary(() => api.editing.dismiss.mutate({ suspectId: suspect.id }));
      void refresh(true);
      if (edits !== context.editor.edits || frame!.id !== context.editor.frame!.id) return;
      return another ? showSuspect(context, another) : step(context, 1);
    },
  },
  renumber: {
    label: 'Renumber swapped points',
    keys: ['Shift+K'],
    undo: 'step',
    when: hasPoints,
    async run({ editor }, edit) {
      const suspect = (await openSuspects(editor)).find(({ order }) => order);
      if (!suspect) return editor.notify('No swapped points are known in this frame.');
      editor.activate(suspect.face);
      const pins = editor.state.pins.map((pin) => suspect.order!.indexOf(pin));
      editor.change(edit, (landmarks) => renumbered(landmarks, suspect.order!), { pins });
    },
  },
} satisfies Record<string, Action>;
