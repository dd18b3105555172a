import { idsByPlace, withFoundIds } from '../../../core/tracking/face-ids.ts';
import type { FrameRow } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { packFaces, unpackFaces } from '../../store/stored-faces.ts';
import { storedFaces } from '../people/sightings.ts';
import { samePicture, type FrameHistory } from './history.ts';

/**
 * Two libraries that each tracked a video may number its people differently. This gives a colleague's faces the ids
 * that our frame has in their places. It is undefined if they have those already.
 */
export function renumbered(library: Library, theirs: FrameHistory, ours: FrameRow): FrameHistory | undefined {
  if (ours.video_frame < 0 || !samePicture(ours, theirs.origin)) return undefined;
  const known = storedFaces(library, ours.id).flat();
  const versions = theirs.versions.map((version) => {
    const faces = version.uid ? unpackFaces(version.faces) : [];
    const ids = idsByPlace(faces, known);
    if (faces.every(({ id }, i) => id === undefined || (ids[i] ?? id) === id)) return version;
    return { ...version, faces: packFaces(withFoundIds(faces, ids)) };
  });
  return versions.some((version, i) => version !== theirs.versions[i]) ? { ...theirs, versions } : undefined;
}
