import { useState } from 'react';
import { useMutation } from '@tanstack/react-query';
import type { FaceJson, FrameStatus, LabelKind } from '../../../contracts/library.ts';
import { messageOf } from '../../../core/errors.ts';
import { api, queryClient, trpc, type FrameDetail, type FrameSummary } from '../../api/client.ts';
import { frameName } from '../../app/format.ts';

/** An edit on its way to the library. */
interface Pending {
  frame: FrameSummary;
  faces: FaceJson[];
  kind: LabelKind;
  /** Resolves to the version that it became. */
  saved: Promise<number>;
}

export interface LabelEditor {
  /** With the edits that are still being saved. */
  faces: FaceJson[];
  status: FrameStatus;
  saving: boolean;
  correct: (faces: FaceJson[]) => void;
  approve: () => void;
  revert: (version: FrameDetail['history'][number]) => void;
}

/** Saves each edit at once. Edits of a frame go in order, each based on the one before it. */
export function useLabelEditor(frame: FrameSummary): LabelEditor {
  const [pending, setPending] = useState<Pending[]>([]);
  const last = pending.findLast((edit) => edit.frame.id === frame.id);

  const { mutate: follow } = useMutation({
    mutationFn: (edit: Pending) =>
      edit.saved.catch((error: unknown) => {
        throw new Error(`Your edit of ${frameName(edit.frame)} was not saved. ${messageOf(error)}`);
      }),
    async onSettled(_version, _error, edit) {
      await queryClient.refetchQueries(trpc.frames.get.queryFilter({ frameId: edit.frame.id }));
      setPending((edits) => edits.filter((other) => other !== edit));
    },
  });

  const commit = (
    faces: FaceJson[],
    kind: LabelKind,
    write: (basedOn: number | null) => Promise<{ id: number }>,
  ): void => {
    const saved = (last?.saved ?? Promise.resolve(frame.labelId)).then(write).then(({ id }) => id);
    const edit = { frame, faces, kind, saved };
    setPending((edits) => [...edits, edit]);
    follow(edit);
  };
  const save = (faces: FaceJson[], kind: 'corrected' | 'approved'): void =>
    commit(faces, kind, (basedOn) => api.labels.save.mutate({ frameId: frame.id, faces, kind, basedOn }));

  const faces = last?.faces ?? frame.faces;
  return {
    faces,
    status: last?.kind ?? frame.status,
    saving: pending.length > 0,
    correct: (corrected) => save(corrected, 'corrected'),
    approve: () => save(faces, 'approved'),
    revert: (version) =>
      commit(version.faces, version.kind, () => api.labels.revert.mutate({ labelId: version.id })),
  };
}
