import type { Skipped } from '../../../core/records/frame.ts';
import type { Connection } from '../../store/connection.ts';
import type { Library } from '../../store/library.ts';
import type { Video } from '../../store/people.ts';
import { subjectFor } from '../../store/subjects.ts';

interface TheirEdit {
  dataset: string;
  video: string;
  uid: string;
  subject: string | null;
  undone: number;
}

interface VideoMatches {
  ourName: (dataset: string, name: string) => string;
  /** Their videos, as dataset/name, whose people have other ids here. */
  numberedApart: ReadonlySet<string>;
}

/** An edit builds on those before it, so a colleague's are taken only if they include all of ours for that video. */
export function mergeLanes(
  library: Library,
  other: Connection,
  { ourName, numberedApart }: VideoMatches,
): Skipped[] {
  const edits = other.rows<TheirEdit>(
    `SELECT lane_edits.*, datasets.name AS dataset, subjects.name AS subject FROM lane_edits
     JOIN datasets ON datasets.id = lane_edits.dataset_id LEFT JOIN subjects ON subjects.id = subject_id ORDER BY lane_edits.id`,
  );
  return [...Map.groupBy(edits, ({ dataset, video }) => `${dataset}/${video}`)].flatMap(([file, theirs]) => {
    const video = library.row<Video>(
      'SELECT dataset_id, frames.name FROM datasets JOIN frames ON dataset_id = datasets.id WHERE datasets.name = ? AND frames.name = ?',
      [theirs[0]!.dataset, ourName(theirs[0]!.dataset, theirs[0]!.video)],
    );
    if (!video) return { file, reason: 'Its lanes were left out, since this library has no such video.' };
    const ours = library.rows<TheirEdit>(
      'SELECT * FROM lane_edits WHERE dataset_id = ? AND video = ?',
      video.dataset_id,
      video.name,
    );
    const lacks = (some: TheirEdit[], { uid, undone }: TheirEdit): boolean =>
      !undone && !some.some((edit) => edit.uid === uid);
    const added = theirs.filter((edit) => lacks(ours, edit));
    if (added.length > 0 && ours.some((edit) => lacks(theirs, edit)))
      return { file, reason: 'Both of you changed its lanes. Yours were kept.' };
    if (added.length > 0 && numberedApart.has(file))
      return { file, reason: 'Its lanes were left out, since its people have other ids in this library.' };
    for (const edit of added) {
      const subject = edit.subject === null ? undefined : subjectFor(library, video.dataset_id, edit.subject);
      if (subject?.removed) continue;
      library.run(
        `INSERT INTO lane_edits (dataset_id, video, action, lane, target, video_frame, subject_id, uid, author)
         VALUES (:dataset_id, :video, :action, :lane, :target, :video_frame, :subject_id, :uid, :author)`,
        { ...edit, video: video.name, dataset_id: video.dataset_id, subject_id: subject?.id ?? null },
      );
    }
    return [];
  });
}
