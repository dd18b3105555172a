import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import type { LiveFrame, recordingRequest } from '../../../contracts/live.ts';
import { InputError } from '../../../core/errors.ts';
import type { Prediction } from '../../../core/records/frame.ts';
import { addLibraryFile, prepareLibraryFile, removeLibraryFile } from '../../../files/library-files.ts';
import { freeDatasetName, type DatasetRow } from '../../store/datasets.ts';
import { nextPosition } from '../../store/frames.ts';
import { addCurrent } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { hasDiskSpace, ownRoot } from '../../store/own-files.ts';
import { recordingsDir } from '../../store/paths.ts';
import { packFaces } from '../../store/stored-faces.ts';
import { subjectFor } from '../../store/subjects.ts';
import { readFileState } from '../sources/sources.ts';

function pictureName(position: number): string {
  return `${String(position + 1).padStart(6, '0')}.jpg`;
}

/** A recording is a dataset of one subject. It is complete after every frame, so nothing has to be done when it stops. */
export function startRecording(
  library: Library,
  request: z.infer<typeof recordingRequest>,
): { datasetId: number; name: string } {
  const root = join(recordingsDir(library.dir), randomUUID());
  prepareLibraryFile(library.dir, join(root, pictureName(0)));
  return library.write(() => {
    const name = freeDatasetName(library, request.name ?? 'recording');
    const datasetId = library.insert(
      `INSERT INTO datasets (name, root, source, options, imported_at) VALUES (?, ?, '', '{}', ?)`,
      [name, root, Date.now()],
    );
    subjectFor(library, datasetId, request.subject ?? name);
    return { datasetId, name };
  });
}

/** Where a dataset's pictures are, if it was recorded in this library. */
export function recordingRoot(library: Library, storedRoot: string): string | undefined {
  const root = ownRoot(library.dir, storedRoot);
  return root && dirname(root) === recordingsDir(library.dir) ? root : undefined;
}

function openRecording(
  library: Library,
  datasetId: number,
): { root: string; name: string; subjectId: number } {
  const dataset = library.row<DatasetRow>('SELECT * FROM datasets WHERE id = ?', datasetId);
  if (!dataset) throw new InputError('The recording has been removed. Start a new recording.');
  const { root: stored, name } = dataset;
  const root = recordingRoot(library, stored);
  const subject = library.row<{ id: number; removed: number }>(
    'SELECT coalesce(merged_into, id) AS id, removed FROM subjects WHERE dataset_id = ? ORDER BY subjects.id',
    datasetId,
  );
  if (!root || !subject || subject.removed)
    throw new InputError(`Nothing can be recorded into "${name}". Start a new recording.`);
  return { root, name, subjectId: subject.id };
}

/** The picture reaches the disk before its row does. `note` says where the face comes from. */
export async function recordFrame(
  library: Library,
  { datasetId, seconds }: NonNullable<LiveFrame['record']>,
  jpeg: Uint8Array,
  { face, note }: { face: Prediction | undefined; note: string },
): Promise<void> {
  const { root, name: dataset } = openRecording(library, datasetId);
  if (!(await hasDiskSpace(root, jpeg.length)))
    throw new InputError(`The library's disk is nearly full, so "${dataset}" ends here.`);
  const position = nextPosition(library, datasetId);
  const name = pictureName(position);
  await addLibraryFile(library.dir, join(root, name), jpeg, { flush: true });
  const stamp = await readFileState(join(root, name));
  const store = (): void => {
    // The subject may have been merged or removed while the picture was written.
    const { subjectId } = openRecording(library, datasetId);
    if (!stamp)
      throw new InputError(`The pictures of "${dataset}" are being deleted. Start a new recording.`);
    const { bytes, modifiedMs, checksum } = stamp;
    const frameId = library.insert(
      `INSERT INTO frames (dataset_id, position, name, video_frame, entry, subject_id, reassigned, metadata, bytes, modified_ms, checksum)
       VALUES (?, ?, ?, -1, '', ?, 1, ?, ?, ?, ?)`,
      [datasetId, position, name, subjectId, JSON.stringify({ seconds }), bytes, modifiedMs, checksum],
    );
    if (!face) return;
    const faces = packFaces([{ landmarks: face.landmarks, box: face.box }]);
    addCurrent(library, frameId, { kind: 'predicted', action: 'accept', faces, note });
  };
  try {
    library.write(store);
  } catch (error) {
    removeLibraryFile(library.dir, join(root, name));
    throw error;
  }
}
