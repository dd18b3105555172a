import { renumbered } from '../../../core/editing/point-edits.ts';
import { hasPoint, pointAt } from '../../../core/shapes/shape.ts';
import { api, queryClient, refresh, type Outputs } from '../../api/client.ts';
import { byDoubt, confidenceText } from '../../canvas/doubt.ts';
import type { Editor } from '../editor.ts';
import { judged, judgementQuery } from '../judgement.ts';
import { pointLabel } from '../paint.ts';
import { hasPoints, type Action, type Desk } from './action.ts';

type Suspect = Outputs['review']['ofFrame'][number];

/** The points at fault are ringed and not selected, so that an arrow key still goes to another frame. */
export function pointOut({ editor, surface }: Desk, { face, points, reason }: Suspect): void {
  if (!editor.state.faces[face]) return;
  editor.activate(face);
  editor.set({ selected: [] });
  const shape = editor.landmarks?.points;
  if (shape && hasPoint(shape, points[0]!)) surface.reveal(pointAt(shape, points[0]!));
  editor.say(reason);
}

/** The active face's comes first. */
async function openSuspects(editor: Editor): Promise<Suspect[]> {
  await editor.ask(() => editor.labels.saved());
  const suspects = await editor.ask(() => api.review.ofFrame.query({ frameId: editor.frame!.id }));
  const isActive = ({ face }: Suspect): number => Number(face === editor.state.active);
  return suspects.filter(({ state }) => state === 'open').sort((a, b) => isActive(b) - isActive(a));
}

async function step(desk: Desk, by: -1 | 1): Promise<void> {
  const { editor } = desk;
  await editor.ask(() => editor.labels.saved());
  const suspect = await editor.ask(() => api.review.beside.query({ frameId: editor.frame!.id, by }));
  if (!suspect) return editor.say('No other suspect is waiting.');
  await editor.ask(() => editor.labels.load([suspect.frameId]));
  await editor.navigator.visit(suspect.frameId);
  if (editor.frame!.id === suspect.frameId) pointOut(desk, suspect);
}

export const review = {
  leastSure: {
    label: 'Least sure point, then the next',
    keys: ['U'],
    when: hasPoints,
    async run({ editor, surface }) {
      await editor.ask(() => editor.chosen());
      const judgement = await editor.ask(() => queryClient.fetchQuery(judgementQuery(judged(editor)!)));
      const { pins, selected } = editor.state;
      const order = byDoubt(judgement?.pointConfidence ?? []).filter((point) => !pins.includes(point));
      const point = order[(order.indexOf(selected.length === 1 ? selected[0]! : -1) + 1) % order.length];
      if (point === undefined) return editor.say('The model has none of the points that are not pinned.');
      editor.set({ selected: [point] });
      surface.reveal(pointAt(editor.landmarks!.points, point));
      editor.say(
        `${pointLabel(editor.landmarks!, point)} · confidence ${confidenceText(judgement!.pointConfidence[point]!)}`,
      );
    },
  },
  nextSuspect: { label: 'Next suspect label', keys: ['J'], run: (desk) => step(desk, 1) },
  previousSuspect: { label: 'Previous suspect label', keys: ['Shift+J'], run: (desk) => step(desk, -1) },
  dismiss: {
    label: 'Dismiss the suspect and go on',
    keys: ['K'],
    writes: true,
    async run(desk) {
      const [suspect, another] = await openSuspects(desk.editor);
      if (!suspect) return desk.editor.say('No suspect is waiting in this frame.');
      const { edits, frame } = desk.editor;
      await desk.editor.changeInLibrary(() => api.editing.dismiss.mutate({ suspectId: suspect.id }));
      void refresh(true);
      if (edits !== desk.editor.edits || frame!.id !== desk.editor.frame!.id) return;
      return another ? pointOut(desk, another) : step(desk, 1);
    },
  },
  renumber: {
    label: 'Put swapped points back',
    keys: ['Shift+K'],
    undo: 'step',
    when: hasPoints,
    async run({ editor }, edit) {
      const suspect = (await openSuspects(editor)).find(({ order }) => order);
      if (!suspect) return editor.say('No swapped points are known in this frame.');
      editor.activate(suspect.face);
      const pins = editor.state.pins.map((pin) => suspect.order!.indexOf(pin));
      editor.change(edit, (landmarks) => renumbered(landmarks, suspect.order!), { pins });
    },
  },
} satisfies Record<string, Action>;
