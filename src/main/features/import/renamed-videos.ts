import { resolve } from 'node:path';
import type { ScannedFrame } from '../../../contracts/import.ts';
import { statOf } from '../../../files/paths.ts';
import type { Library } from '../../store/library.ts';

/** The tables that name a video, each with that column. */
const NAMING_TABLES = { removed_frames: 'name', lane_edits: 'video', run_videos: 'video' };

/** Recognises a dataset's videos under new names by their content, so that they keep their labels, lanes and runs. */
export class RenamedVideos {
  private readonly library: Library;
  private readonly dataset: { id: number; root: string };
  /** The dataset's videos before the import, by size and checksum. */
  private byContent: Map<string, { name: string }[]> | undefined;
  private lastName: string | undefined;

  constructor(library: Library, dataset: { id: number; root: string }) {
    this.library = library;
    this.dataset = dataset;
  }

  /** If the video of `frame` is new to the dataset, and exactly one video with its content has gone, that takes `name`. */
  adopt(name: string, { media, bytes, checksum }: ScannedFrame): void {
    if (media.frame === undefined || checksum === undefined || name === this.lastName) return;
    this.lastName = name;
    const { library } = this;
    const { id, root } = this.dataset;
    const has = (video: string): boolean =>
      Boolean(library.value('SELECT 1 FROM frames WHERE dataset_id = ? AND name = ?', id, video));
    if (has(name)) return;
    this.byContent ??= Map.groupBy(
      library.rows<{ name: string; content: string }>(
        `SELECT DISTINCT name, bytes || ' ' || checksum AS content FROM frames WHERE dataset_id = ? AND video_frame >= 0`,
        id,
      ),
      ({ content }) => content,
    );
    const [gone, ...others] = (this.byContent.get(`${bytes} ${checksum}`) ?? []).filter(
      (video) => has(video.name) && !statOf(resolve(root, video.name)),
    );
    if (!gone || others.length > 0) return;
    for (const [table, column] of Object.entries(NAMING_TABLES))
      library.run(
        `UPDATE OR IGNORE ${table} SET ${column} = ? WHERE dataset_id = ? AND ${column} = ?`,
        name,
        id,
        gone.name,
      );
    library.run(
      'UPDATE run_videos SET version = random() >> 12, quality = NULL WHERE dataset_id = ? AND video = ?',
      id,
      name,
    );
    // Setting `missing` also makes the column store read the names again.
    library.run(
      'UPDATE frames SET name = ?, missing = 0 WHERE dataset_id = ? AND name = ?',
      name,
      id,
      gone.name,
    );
  }
}
