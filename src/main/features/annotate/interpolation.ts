import type { FrameStatus } from '../../../contracts/library.ts';
import { pairFaces, withInterpolated } from '../../../core/editing/interpolate.ts';
import { InputError } from '../../../core/errors.ts';
import { withEntry } from '../../../core/records/frame.ts';
import type { WorkerProcess } from '../../jobs/worker-process.ts';
import { frameById, mediaOf, type FrameRow } from '../../store/frames.ts';
import { addCurrent, clearChanged, currentLabel, isPartlyCorrected } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { marksOf } from '../../store/marks.ts';
import { packFaces, unpackFaces } from '../../store/stored-faces.ts';
import { recordEdit, type LabelChange } from './edits.ts';

/** The farthest that a keyframe may be, in frames. It is over half a minute of video, yet fits one short transaction. */
const MAX_GAP = 1000;
export const INTERPOLATE = 'Interpolate';

/** Two keyframes, with the frames to fill between them. */
type Gap = FrameRow[];

function sameClip(a: FrameRow, b: FrameRow): boolean {
  const sameSource = (a.video_frame < 0 && b.video_frame < 0) || a.name === b.name;
  return sameSource && a.sequence === b.sequence && a.subject_id === b.subject_id;
}

function isKeyframe(library: Library, { id, status }: FrameRow, keys: FrameStatus[]): boolean {
  return keys.includes(status) || isPartlyCorrected(library, id);
}

/** A frame that is excluded, or whose picture has changed since it was labelled, is neither a keyframe nor filled. */
function isIgnored(library: Library, frame: FrameRow, keys: FrameStatus[]): boolean {
  return (
    (frame.changed === 1 && isKeyframe(library, frame, keys)) ||
    marksOf(library, frame.subject_id, frame.id).excluded
  );
}

/** The frames on one side, nearest first and ending with a keyframe; none if the clip ends before one. */
function upToKeyframe(library: Library, frame: FrameRow, step: -1 | 1, keys: FrameStatus[]): FrameRow[] {
  const rows = library.rows<FrameRow>(
    `SELECT * FROM frames WHERE dataset_id = ? AND position ${step < 0 ? '<' : '>'} ?
     ORDER BY position ${step < 0 ? 'DESC' : ''} LIMIT ${MAX_GAP}`,
    [frame.dataset_id, frame.position],
  );
  const side: FrameRow[] = [];
  for (const row of rows) {
    if (!sameClip(frame, row)) break;
    if (isIgnored(library, row, keys)) continue;
    side.push(row);
    if (isKeyframe(library, row, keys)) return side;
  }
  return [];
}

function gapsAround(library: Library, frameId: number, keys: FrameStatus[]): Gap[] {
  const frame = frameById(library, frameId);
  const own = isIgnored(library, frame, keys) ? [] : [frame];
  const before = upToKeyframe(library, frame, -1, keys).reverse();
  const after = upToKeyframe(library, frame, 1, keys);
  const gaps =
    own.length > 0 && isKeyframe(library, frame, keys)
      ? [before.concat(own), [frame, ...after]]
      : [before.length > 0 && after.length > 0 ? [...before, ...own, ...after] : []];
  return gaps.filter((gap) => gap.length > 2);
}

/**
 * Names the two frames on either side of a scene cut, if there is one. File names cannot tell a video's frames from a
 * folder of photos, so the pictures are compared.
 */
async function cutIn(library: Library, worker: WorkerProcess, gap: Gap): Promise<string | undefined> {
  const pictures = gap.map(({ id }) => mediaOf(frameById(library, id)));
  const cut = await worker.run('findCut', { pictures });
  const named = ({ name, entry, video_frame }: FrameRow): string =>
    video_frame < 0 ? withEntry(name, entry) : `frame ${video_frame + 1}`;
  return cut?.map((index) => named(gap[index]!)).join(' and ');
}

function fill(library: Library, gap: Gap): LabelChange[] {
  const ends = [gap[0]!, gap.at(-1)!];
  const [from, to] = ends.map(({ id }) => unpackFaces(currentLabel(library, id)!.faces));
  const keyframes = pairFaces(from!, to!);
  if (keyframes.pairs.length === 0) return [];
  const timeOf = ({ video_frame, position }: FrameRow): number => (video_frame < 0 ? position : video_frame);
  const [start, end] = ends.map(timeOf) as [number, number];
  return gap.slice(1, -1).map((frame) => {
    const shown = unpackFaces(frameById(library, frame.id).faces);
    const t = (timeOf(frame) - start) / (end - start);
    const faces = packFaces(withInterpolated(frame.changed ? [] : shown, keyframes, t));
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
export async function interpolate(
  library: Library,
  worker: WorkerProcess,
  frameId: number,
  overImported: boolean,
): Promise<number> {
  const keys: FrameStatus[] = overImported
    ? ['corrected', 'approved']
    : ['imported', 'corrected', 'approved'];
  const findGaps = (): Gap[] => library.read(() => gapsAround(library, frameId, keys));
  const idsOf = (gaps: Gap[]): string => JSON.stringify(gaps.map((gap) => gap.map(({ id }) => id)));
  const checked = findGaps();
  const cuts: (string | undefined)[] = [];
  for (const gap of checked) cuts.push(await cutIn(library, worker, gap));
  return library.write(() => {
    const gaps = findGaps();
    if (idsOf(gaps) !== idsOf(checked))
      throw new InputError('The keyframes were changed meanwhile. Try again.');
    const changes = gaps.flatMap((gap, index) => (cuts[index] ? [] : fill(library, gap)));
    if (changes.length === 0) throw new InputError(nothingFilledMessage(cuts.find(Boolean)));
    recordEdit(library, INTERPOLATE, frameId, changes);
    return changes.length;
  });
}

function nothingFilledMessage(cut: string | undefined): string {
  return cut
    ? `Nothing was filled, because ${cut} differ too much to be successive frames of one scene. ` +
        'Interpolation cannot cross a cut, or join separate photos.'
    : `Nothing to fill. Correct or approve a face in two frames of this clip, up to ${MAX_GAP} apart, ` +
        'with frames between them that nobody has labelled.';
}
