import type { Face, Label } from '../../../core/records/frame.ts';
import { idsByPlace } from '../../../core/tracking/face-ids.ts';
import { PeopleSample } from '../../../core/tracking/people-sample.ts';
import { eachFrameRow, joinedFrame, type FrameRow } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { unpackFaces } from '../../store/stored-faces.ts';
import { numbered, readSightings, storedFaces, unusedId } from './sightings.ts';

interface Numbering {
  /** From the tracker's ids to the library's. */
  ids: Map<number, number>;
  unused: number;
  /** The ids that edits of lanes name. */
  edited: Set<number>;
}

/**
 * Makes the function that gives a new run's faces the ids that a video's labels and earlier runs have for them, so
 * that imported ids and edits of lanes hold for every run. A face that none of them has gets a new id.
 */
export async function runNumberer(
  library: Library,
  frameIds: readonly number[],
): Promise<<F extends Face & { id: number }>(frameId: number, faces: F[]) => F[]> {
  const videoOf = new Map<number, Numbering>();
  const videos = new Map<string, number[]>();
  const query = { columns: "frames.id, dataset_id || ' ' || name", rest: 'WHERE video_frame >= 0' };
  await eachFrameRow<[number, string]>(library, frameIds, query, (_, id, video) => {
    if (!videos.get(video)?.push(id)) videos.set(video, [id]);
  });
  for (const ids of videos.values()) {
    const video = joinedFrame(library, ids[0]!);
    if (!video) continue;
    const sightings = await readSightings(library, video);
    const edits = library.tuples<[number, number]>(
      'SELECT lane, coalesce(target, lane) FROM lane_edits WHERE dataset_id = ? AND video = ?',
      video.dataset_id,
      video.name,
    );
    if (!sightings.hasIds && edits.length === 0) continue;
    const numbering = {
      ids: new Map(),
      unused: unusedId(library, video, sightings),
      edited: new Set(edits.flat()),
    };
    for (const id of ids) videoOf.set(id, numbering);
  }
  return (frameId, faces) => {
    const numbering = videoOf.get(frameId);
    if (!numbering) return faces;
    const stored = storedFaces(library, frameId);
    const known = numbered(stored);
    const ids = idsByPlace(faces, known);
    const labelled = known.slice(0, stored[0]!.length).map(({ id }) => id);
    return faces.map((face, i) => {
      const earlier = numbering.ids.get(face.id);
      // Runs on parts of a video number its people apart, so only a person's work may break a track.
      const isFixed = ids[i] !== undefined && (labelled.includes(ids[i]) || numbering.edited.has(ids[i]));
      if (earlier !== undefined && !isFixed && !ids.includes(earlier)) ids[i] = earlier;
      const id = (ids[i] ??= numbering.unused++);
      numbering.ids.set(face.id, id);
      return { ...face, id };
    });
  };
}

/** If a run stopped within a video, gives the frames from which the tracker learns its people again, by their ids. */
export async function framesToRecall(
  library: Library,
  runId: number,
  nextFrameId = 0,
): Promise<Map<number, Label>> {
  const next = library.row<FrameRow>('SELECT * FROM frames WHERE id = ? AND video_frame > 0', nextFrameId);
  const sql =
    'SELECT id FROM frames WHERE dataset_id = :dataset_id AND name = :name AND video_frame < :video_frame ORDER BY video_frame';
  const sample = new PeopleSample();
  await eachFrameRow<[number, number, Buffer]>(
    library,
    next ? library.values(sql, next) : [],
    {
      columns: 'frames.id, video_frame, faces',
      rest: 'CROSS JOIN run_frames ON frame_id = frames.id AND run_id = ?',
      params: [runId],
    },
    (_, id, frame, faces) =>
      sample.add({ id, name: '', media: { path: '', frame }, faces: [] }, unpackFaces(faces)),
  );
  return new Map(sample.frames.map(({ id, faces, given }) => [id!, { faces, given }]));
}
