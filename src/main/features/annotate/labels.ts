import type { FaceJson, FrameFilter, LabelEdit, LabelKind } from '../../../contracts/library.ts';
import { approvalRefusal } from '../../../core/editing/approval.ts';
import { InputError } from '../../../core/errors.ts';
import {
  addManualVersion,
  clearChanged,
  currentLabel,
  labelById,
  type LabelVersion,
} from '../../store/labels.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { faceFromJson, packFaces, unpackFaces } from '../../store/stored-faces.ts';

/** The faces of an edit, as they are stored. */
export function packEdit({ faces, kind }: { faces: FaceJson[]; kind: LabelKind }): Buffer {
  const checked = faces.map(faceFromJson);
  const refusal = kind === 'approved' && approvalRefusal(checked);
  if (refusal) throw new InputError(refusal);
  return packFaces(checked);
}

export function saveLabel(library: Library, { frameId, faces, kind, basedOn }: LabelEdit): LabelVersion {
  const packed = packEdit({ faces, kind });
  return library.write(() => {
    const current = requireFound(
      library.value<number | null>('SELECT label_id FROM frames WHERE id = ?', frameId),
      `frame ${frameId}`,
    );
    if (basedOn !== undefined && basedOn !== current) {
      throw new InputError('This frame was changed elsewhere after you opened it. Open it again to edit it.');
    }
    clearChanged(library, frameId);
    return addManualVersion(library, frameId, {
      kind,
      action: kind === 'approved' ? 'approve' : 'edit',
      faces: packed,
    });
  });
}

/** Approves the labels of the frames as they are, except any with a face that has no points. Returns how many that changed. */
export async function approveLabels(library: Library, filter: FrameFilter): Promise<number> {
  let approved = 0;
  await library.writeEach(selectIds(library, filter), (frameId) => {
    const label = currentLabel(library, frameId);
    const faces =
      library.value<Buffer | null>('SELECT faces FROM refits WHERE frame_id = ?', frameId) ?? label?.faces;
    if (!faces || approvalRefusal(unpackFaces(faces))) return;
    clearChanged(library, frameId);
    if (label?.kind === 'approved') return;
    addManualVersion(library, frameId, { kind: 'approved', action: 'approve', faces });
    approved++;
  });
  return approved;
}

/** Brings an earlier version back as a new one, so that the history loses nothing. */
export function revertLabel(library: Library, labelId: number): LabelVersion {
  return library.write(() => {
    const { frame_id, kind, faces } = labelById(library, labelId);
    return addManualVersion(library, frame_id, { kind, action: 'revert', faces, note: `version ${labelId}` });
  });
}
