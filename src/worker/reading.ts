import { indexing } from '../formats/media/video-progress.ts';
import type { JobContext } from './job-context.ts';

export type ReadingContext = Pick<JobContext, 'reading' | 'progress'>;

/** Wraps `context.reading`, and reports progress while a video is indexed, so that it is not taken for a hang. */
export async function readingMedia<T>(
  context: ReadingContext,
  file: string,
  read: () => Promise<T>,
): Promise<T> {
  const report = (done: number): void => context.progress({ step: 'Indexing a video', done });
  indexing.on(file, report);
  try {
    return await context.reading(file, read);
  } finally {
    indexing.off(file, report);
  }
}
