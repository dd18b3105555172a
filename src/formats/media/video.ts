import { namingFaults } from './media-fault.ts';
import { openFiles } from './open-files.ts';
import type { Raster } from './raster.ts';

// FFmpeg is loaded on first use: most folders hold no video.
const withReader = openFiles(async (path) => (await import('./video-reader.ts')).VideoReader.open(path));

/** The frames that a player would show, whatever the file's header claims. */
export function countVideoFrames(path: string): Promise<number> {
  return namingFaults({ path }, async () => {
    const { videoIndex } = await import('./video-index.ts');
    return (await videoIndex(path)).startOfFrame.length;
  });
}

export function readVideoFrame(path: string, frame: number, channels: 1 | 3): Promise<Raster> {
  return withReader(path, (reader) => reader.read(frame, channels));
}
