import { hash } from 'node:crypto';
import type { FrameFilter } from '../../../contracts/library.ts';
import type { Lesson } from '../../../contracts/teaching-jobs.ts';
import { frameById, mediaOf, stampOf, type JoinedFrame } from '../frames.ts';
import type { Library } from '../library.ts';
import { selectIds } from '../selection.ts';
import { unpackFaces } from '../stored-faces.ts';

/** An update's time grows with its lessons, and its gain hardly does past this many. */
const MAX_LESSONS = 16;
/** The others are drawn from all earlier ones, so that a run of like frames does not crowd them out. */
const NEWEST_LESSONS = 8;

/** The frames that are taken to show one person. */
export interface Pupil {
  name: string;
  /** Null for a video or sequence that names no subject. */
  subjectId: number | null;
  /** For a sequence, it may also match frames of named subjects. */
  filter: FrameFilter;
}

export interface FrameLesson extends Lesson {
  frameId: number;
}

/** Photos that share no more than a dataset may each show somebody else, so they have none. */
export function pupilOf({ subject_id, subject, dataset_id, sequence }: JoinedFrame): Pupil | undefined {
  if (subject_id !== null)
    return { name: subject!, subjectId: subject_id, filter: { subjectIds: [subject_id] } };
  if (sequence === null) return undefined;
  return { name: sequence, subjectId: null, filter: { datasetIds: [dataset_id], sequences: [sequence] } };
}

/** The pupil's frames that a person has corrected or approved, newest first. */
export function checkedFrames(library: Library, { subjectId, filter }: Pupil): number[] {
  return library.values(
    'SELECT id FROM frames WHERE id IN (SELECT value FROM json_each(?)) AND +subject_id IS ? ORDER BY label_id DESC',
    JSON.stringify(selectIds(library, { ...filter, statuses: ['corrected', 'approved'], labelled: true })),
    subjectId,
  );
}

/** Knuth's multiplicative hash. A frame keeps its luck as others come and go, and so its study is kept too. */
function lotOf(frameId: number): number {
  return Math.imul(frameId, 0x9e3779b1);
}

/** They follow from the labels as they are now, which is how Undo takes a lesson back. */
export function lessonsAmong(library: Library, newestFirst: readonly number[]): FrameLesson[] {
  const earlier = newestFirst.slice(NEWEST_LESSONS).sort((a, b) => lotOf(a) - lotOf(b));
  return [...newestFirst.slice(0, NEWEST_LESSONS), ...earlier.slice(0, MAX_LESSONS - NEWEST_LESSONS)]
    .sort((a, b) => a - b)
    .map((frameId) => {
      const frame = frameById(library, frameId);
      const key = `${stampOf(frame)} ${hash('sha1', frame.faces!)}`;
      return { frameId, key, media: mediaOf(frame), faces: unpackFaces(frame.faces) };
    });
}

/** A frame that is being corrected must not teach its own suggestions: its wrong points would pass for right. */
export function lessonsFor(library: Library, frame: JoinedFrame): FrameLesson[] {
  const pupil = pupilOf(frame);
  if (!pupil) return [];
  return library.read(() =>
    lessonsAmong(
      library,
      checkedFrames(library, pupil).filter((id) => id !== frame.id),
    ),
  );
}
