// Videos are recognised under new names by their content, so that they keep their labels, lanes and runs.
import { randomUUID } from 'node:crypto';
import { glob } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { isWithin, nameFrom, statOf } from '../../../files/paths.ts';
import type { Library } from '../../store/library.ts';
import { contentOf, storedVideos, type StoredVideo } from '../../store/videos.ts';
import { readFileState } from '../sources/sources.ts';

/** The tables that name a video, each with that column. */
const NAMING_TABLES = { removed_frames: 'name', lane_edits: 'video', run_videos: 'video' };

function rename(library: Library, datasetId: number, from: string, to: string): void {
  for (const [table, column] of Object.entries(NAMING_TABLES))
    library.run(
      `UPDATE OR IGNORE ${table} SET ${column} = ? WHERE dataset_id = ? AND ${column} = ?`,
      to,
      datasetId,
      from,
    );
  library.run(
    'UPDATE run_videos SET version = random() >> 12, quality = NULL WHERE dataset_id = ? AND video = ?',
    datasetId,
    to,
  );
  // Setting `missing` also makes the column store read the names again.
  library.run(
    'UPDATE frames SET name = ?, missing = 0 WHERE dataset_id = ? AND name = ?',
    to,
    datasetId,
    from,
  );
}

/** The files at or under `path` that have the extension and size of one of `videos`. */
async function candidates(path: string, videos: readonly StoredVideo[]): Promise<string[]> {
  const extensions = new Set(videos.map(({ name }) => extname(name).toLowerCase()));
  const sizes = new Set(videos.map(({ bytes }) => bytes));
  const files = statOf(path)?.isDirectory() ? await Array.fromAsync(glob('**/*', { cwd: path })) : [''];
  return files
    .map((file) => resolve(path, file))
    .filter((file) => extensions.has(extname(file).toLowerCase()) && sizes.has(statOf(file)?.size ?? -1));
}

/** Follows each of a dataset's videos that is no longer at its name, if its content is in exactly one place under `path`. */
export async function followRenamedVideos(
  library: Library,
  { id, root }: { id: number; root: string },
  path: string,
): Promise<void> {
  if (!isWithin(root, path)) return;
  const contentAt = async (file: string): Promise<string> => contentOf(await readFileState(file));
  // A drop imports its files one at a time, and must not read every video again for each.
  const scanned = statOf(path);
  const videos = storedVideos(library, id).filter(
    ({ bytes }) => scanned?.isDirectory() || bytes === scanned?.size,
  );
  const left: StoredVideo[] = [];
  for (const video of videos)
    if ((await contentAt(resolve(root, video.name))) !== contentOf(video)) left.push(video);
  if (left.length === 0) return;
  const inPlace = new Set(videos.filter((video) => !left.includes(video)).map(({ name }) => name));
  const found: { name: string; content: string }[] = [];
  for (const file of await candidates(path, left)) {
    const name = nameFrom(root, file);
    if (!inPlace.has(name)) found.push({ name, content: await contentAt(file) });
  }
  const places = Map.groupBy(found, ({ content }) => content);
  const moves = [...Map.groupBy(left, contentOf)].flatMap(([content, [video, twin]]) => {
    const [place, other] = places.get(content) ?? [];
    return place && !other && !twin ? { from: video!.name, by: randomUUID(), to: place.name } : [];
  });
  if (moves.length === 0) return;
  library.write(() => {
    // Two videos may have changed names with each other.
    for (const { from, by } of moves) rename(library, id, from, by);
    for (const { by, to } of moves) {
      // A video whose file was written over keeps its frames, which are then missing.
      rename(library, id, to, `${to} (replaced ${by.slice(0, 8)})`);
      rename(library, id, by, to);
    }
  });
}
