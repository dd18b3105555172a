import type { FrameStatus } from '../../contracts/library.ts';
import { between, pairFaces } from '../../core/editing/interpolate.ts';
import { InputError } from '../../core/errors.ts';
import { recordEdit, type Change } from './edits.ts';
import { frameById, type FrameRow } from './frames.ts';
import { addCurrent, clearChanged, currentLabel } from './labels.ts';
import type { Library } from './library.ts';
import { packFaces, unpackFaces } from './stored-faces.ts';

/** Frames from the current one to a keyframe: over half a minute of video, yet one short transaction. */
const MAX_GAP = 1000;
export const INTERPOLATE = 'Interpolate';

function sameClip(a: FrameRow, b: FrameRow): boolean {
  const sameSource = (a.video_frame < 0 && b.video_frame < 0) || a.name === b.name;
  return sameSource && a.sequence === b.sequence && a.subject_id === b.subject_id;
}

/** The frames on one side, nearest first and ending with a keyframe; none if the clip ends before one. */
function upToKeyframe(library: Library, frame: FrameRow, step: -1 | 1, keys: FrameStatus[]): FrameRow[] {
  const rows = library.rows<FrameRow>(
    `SELECT * FROM frames WHERE dataset_id = ? AND position ${step < 0 ? '<' : '>'} ?
     ORDER BY position ${step < 0 ? 'DESC' : ''} LIMIT ${MAX_GAP}`,
    [frame.dataset_id, frame.position],
  );
  const end = rows.findIndex((row) => !sameClip(frame, row) || keys.includes(row.status));
  return end >= 0 && sameClip(frame, rows[end]!) ? rows.slice(0, end + 1) : [];
}

/** `gap` begins and ends with a keyframe. */
function fill(library: Library, gap: FrameRow[]): Change[] {
  if (gap.length < 3) return [];
  const [from, to] = [gap[0]!, gap.at(-1)!].map(({ id }) => unpackFaces(currentLabel(library, id)!.faces));
  const pairs = pairFaces(from!, to!);
  if (pairs.length === 0) return [];
  return gap.slice(1, -1).map((frame, i) => {
    const t = (i + 1) / (gap.length - 1);
    const faces = packFaces(pairs.map(([start, end]) => ({ landmarks: between(start, end, t) })));
    const after_id = addCurrent(library, frame.id, {
      kind: 'predicted',
      action: 'edit',
      faces,
      note: INTERPOLATE,
    });
    clearChanged(library, frame.id);
    return { frame_id: frame.id, before_id: frame.label_id, after_id, was_changed: frame.changed };
  });
}

/**
 * Fills the gap that a frame lies in or, for a keyframe, the gap on each side. Every label that a person made
 * is a keyframe, so none is overwritten; imported ones are too, unless `overImported`. Returns the frames filled.
 */
export function interpolate(library: Library, frameId: number, overImported: boolean): number {
  const keys: FrameStatus[] = overImported
    ? ['corrected', 'approved']
    : ['imported', 'corrected', 'approved'];
  return library.write(() => {
    const frame = frameById(library, frameId);
    const before = upToKeyframe(library, frame, -1, keys).reverse();
    const after = upToKeyframe(library, frame, 1, keys);
    const gaps = keys.includes(frame.status)
      ? [
          [...before, frame],
          [frame, ...after],
        ]
      : [before.length > 0 && after.length > 0 ? [...before, frame, ...after] : []];
    const changes = gaps.flatMap((gap) => fill(library, gap));
    if (changes.length === 0) {
      throw new InputError(
        `Nothing to fill. Correct or approve a face in two frames of this clip, up to ${MAX_GAP} apart, ` +
          'with frames between them that nobody has labelled.',
      );
    }
    recordEdit(library, INTERPOLATE, frameId, changes);
    return changes.length;
  });
}
