import type { FrameFilter } from '../../../contracts/library.ts';
import { approvalRefusal } from '../../../core/editing/approval.ts';
import {
  addManualVersion,
  clearChanged,
  currentLabel,
  labelById,
  type LabelVersion,
} from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { unpackFaces } from '../../store/stored-faces.ts';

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
