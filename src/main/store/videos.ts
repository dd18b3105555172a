import type { Connection } from './connection.ts';

export interface StoredVideo {
  name: string;
  bytes: number;
  checksum: number;
}

/** Equal for two files only if they hold the same. A file that is not there has none of a video's. */
export function contentOf(file: { bytes: number; checksum?: number | null } | undefined): string {
  return `${file?.bytes} ${file?.checksum}`;
}

/** A dataset's videos whose content is known, as they were when their files were last read. */
export function storedVideos(database: Connection, datasetId: number): StoredVideo[] {
  return database.rows(
    `SELECT name, bytes, checksum FROM frames WHERE dataset_id = ? AND video_frame >= 0 AND checksum IS NOT NULL
     GROUP BY name`,
    datasetId,
  );
}
