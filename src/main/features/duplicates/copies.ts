import { THUMBNAIL_CELLS, thumbnailHashesMatch } from '../../../core/image/thumbnail-hash.ts';
import { eachFrameRow } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { groupNearHashes } from './near-hashes.ts';

const FILE_KEY = `bytes || ' ' || checksum || ' ' || video_frame || ' ' || entry`;

/** Reads a frame's miniature when it is first asked for; most are never compared. */
function miniatureReader(library: Library, ids: readonly number[]): (index: number) => Int8Array {
  const cells = new Int8Array(ids.length * THUMBNAIL_CELLS);
  const loaded = new Uint8Array(ids.length);
  return (index) => {
    const start = index * THUMBNAIL_CELLS;
    if (!loaded[index]) {
      const stored = library.value<Buffer>(
        'SELECT cells FROM frame_miniatures WHERE frame_id = ?',
        ids[index],
      );
      cells.set(stored ?? [], start);
      loaded[index] = 1;
    }
    return cells.subarray(start, start + THUMBNAIL_CELLS);
  };
}

export interface CopySearch {
  /** How many bits of the perceptual hash may differ between pictures that are worth comparing. */
  distance: number;
  signal?: AbortSignal;
}

/**
 * Groups the frames that show one picture: in the same pixels, or resized or re-encoded. A frame that has
 * not been read is grouped with those of an identical file.
 */
export async function groupCopies(
  library: Library,
  ids: readonly number[],
  { distance, signal }: CopySearch,
): Promise<number[][]> {
  const hashes: (bigint | undefined)[] = [];
  const exactPairs: [number, number][] = [];
  const firstWith = new Map<string, number>();
  let anyUnread = false;
  const meet = (key: string, index: number): void => {
    if (firstWith.has(key)) exactPairs.push([firstWith.get(key)!, index]);
    else firstWith.set(key, index);
  };
  await eachFrameRow<[file: string | null, digest: string | null, hash: Buffer | null]>(
    library,
    ids,
    {
      columns: `${FILE_KEY}, digest, iif(cells IS NULL, NULL, perceptual_hash)`,
      rest: 'LEFT JOIN frame_miniatures ON frame_id = frames.id',
    },
    (index, file, digest, hash) => {
      if (hash) hashes[index] = hash.readBigUInt64LE();
      anyUnread ||= !digest;
      if (digest) meet(digest, index);
      else if (file) meet(file, index);
    },
  );
  // A checksum covers only parts of its file, so it is used only for frames whose pixels have not been read.
  if (anyUnread) {
    await eachFrameRow<[file: string]>(
      library,
      ids,
      { columns: FILE_KEY, rest: 'WHERE digest IS NOT NULL AND checksum IS NOT NULL' },
      (index, file) => firstWith.has(file) && meet(file, index),
    );
  }
  const miniature = miniatureReader(library, ids);
  const alike = (a: number, b: number): boolean => thumbnailHashesMatch(miniature(a), miniature(b));
  const sets = await groupNearHashes(
    ids.map((_, index) => hashes[index]),
    distance,
    alike,
    signal,
  );
  for (const [a, b] of exactPairs) sets.join(a, b);
  const groups = new Map<number, number[]>();
  ids.forEach((id, index) => {
    const first = sets.find(index);
    if (first === index) return;
    if (!groups.has(first)) groups.set(first, [ids[first]!]);
    groups.get(first)!.push(id);
  });
  return [...groups.values()];
}
