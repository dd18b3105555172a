import { resolve } from 'node:path';
import type { FrameSource } from '../../contracts/job.ts';
import type { FaceJson, FrameFilter, FrameStatus, Page } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, Media, Metadata } from '../../core/records/frame.ts';
import { labelHistory, type LabelVersion } from './labels.ts';
import { batches, found, type Library } from './library.ts';
import { marksOf, type Marks } from './marks.ts';
import { selectIds, Selection } from './selection.ts';
import { facesAsJson, unpackFaces } from './stored-faces.ts';

export interface FrameRow {
  id: number;
  dataset_id: number;
  position: number;
  name: string;
  video_frame: number;
  entry: string;
  subject_id: number | null;
  reassigned: number;
  sequence: string | null;
  metadata: string | null;
  bytes: number;
  modified_ms: number;
  label_id: number | null;
  status: FrameStatus;
  labelled: number;
  changed: number;
  missing: number;
  fault: string | null;
}

export interface JoinedFrame extends FrameRow {
  dataset: string;
  root: string;
  subject: string | null;
  faces: Buffer | null;
}

export interface FrameSummary extends Marks {
  id: number;
  datasetId: number;
  dataset: string;
  name: string;
  /** In a video, counted from 0. */
  videoFrame: number | null;
  /** In a zip archive. */
  entry: string | null;
  subjectId: number | null;
  subject: string | null;
  sequence: string | null;
  status: FrameStatus;
  labelId: number | null;
  faces: FaceJson[];
  metadata: Metadata;
  changed: boolean;
  missing: boolean;
  /** Why the picture could not be read. */
  fault: string | null;
}

export interface FrameDetail extends FrameSummary {
  path: string;
  /** Newest first. The current version is the one with `labelId`. */
  history: LabelVersion[];
  predictions: { runId: number; run: string; faces: FaceJson[] }[];
}

export function joinedFrame(library: Library, id: number): JoinedFrame | undefined {
  return library.row(
    `SELECT frames.*, datasets.name AS dataset, root, subjects.name AS subject, faces
     FROM frames JOIN datasets ON datasets.id = frames.dataset_id
     LEFT JOIN subjects ON subjects.id = subject_id LEFT JOIN labels ON labels.id = label_id
     WHERE frames.id = ?`,
    id,
  );
}

export function frameById(library: Library, id: number): JoinedFrame {
  return found(joinedFrame(library, id), `frame ${id}`);
}

export function mediaOf({ root, name, video_frame, entry }: JoinedFrame): Media {
  return {
    path: resolve(root, name),
    ...(video_frame >= 0 && { frame: video_frame }),
    ...(entry && { entry }),
  };
}

export function frameSummary(library: Library, id: number): FrameSummary {
  const row = frameById(library, id);
  return {
    id,
    datasetId: row.dataset_id,
    dataset: row.dataset,
    name: row.name,
    videoFrame: row.video_frame < 0 ? null : row.video_frame,
    entry: row.entry || null,
    subjectId: row.subject_id,
    subject: row.subject,
    sequence: row.sequence,
    status: row.status,
    labelId: row.label_id,
    faces: facesAsJson(row.faces),
    metadata: JSON.parse(row.metadata ?? '{}') as Metadata,
    changed: Boolean(row.changed),
    missing: Boolean(row.missing),
    fault: row.fault,
    ...marksOf(library, row.subject_id, id),
  };
}

export function framePage(
  library: Library,
  filter: FrameFilter,
  page: Page,
): { total: number; frames: FrameSummary[] } {
  return library.read(() => {
    const selection = new Selection(library, filter);
    return { total: selection.count, frames: selection.ids(page).map((id) => frameSummary(library, id)) };
  });
}

export function frameDetail(library: Library, id: number): FrameDetail {
  return library.read(() => ({
    ...frameSummary(library, id),
    path: mediaOf(frameById(library, id)).path,
    history: labelHistory(library, id),
    predictions: library
      .rows<{ runId: number; run: string; faces: Buffer }>(
        `SELECT run_id AS runId, name AS run, faces FROM run_frames JOIN runs ON id = run_id
         WHERE frame_id = ? ORDER BY run_id DESC`,
        id,
      )
      .map((row) => ({ ...row, faces: facesAsJson(row.faces) })),
  }));
}

/** The ids of a selection that a job is to work on. */
export function requireFrames(library: Library, filter: FrameFilter): number[] {
  const ids = selectIds(library, filter);
  if (ids.length === 0)
    throw new InputError(`The selection has no ${filter.labelled ? 'labelled ' : ''}frames.`);
  return ids;
}

export interface JobFrames {
  source: FrameSource;
  input: Iterable<Frame[]>;
}

/** A model's own predictions are never what it learns from or is scored against. */
function groundTruth(row: JoinedFrame): Buffer | null {
  return row.status === 'predicted' ? null : row.faces;
}

/** Streams frames to a worker job. Frames of several datasets are named `dataset/name`, to tell them apart. */
export function jobFrames(
  library: Library,
  ids: readonly number[],
  facesOf: (row: JoinedFrame) => Buffer | null | undefined = groundTruth,
): JobFrames {
  // A selection lists one dataset after another.
  const [first, last] = [ids[0], ids.at(-1)].map((id) =>
    library.value('SELECT dataset_id FROM frames WHERE id = ?', id ?? 0),
  );
  const frameOf = (row: JoinedFrame): Frame => ({
    id: row.id,
    name: first === last ? row.name : `${row.dataset}/${row.name}`,
    media: mediaOf(row),
    subject: row.subject ?? undefined,
    sequence: row.sequence ?? undefined,
    faces: unpackFaces(facesOf(row)),
    metadata: row.metadata ? (JSON.parse(row.metadata) as Metadata) : undefined,
  });
  function* input(): Generator<Frame[]> {
    for (const batch of batches(ids, 250)) {
      const frames = library.read(() => batch.flatMap((id) => joinedFrame(library, id) ?? []).map(frameOf));
      if (frames.length > 0) yield frames;
    }
  }
  return { source: { kind: 'input', total: ids.length }, input: { [Symbol.iterator]: input } };
}
