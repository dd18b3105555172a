import type { ScanRow } from '../../contracts/import.ts';
import { InputError } from '../../core/errors.ts';
import type { Media } from '../../core/records/frame.ts';
import { scanPath } from '../../formats/scan.ts';
import { checkFile } from '../../formats/scanner/file-check.ts';
import { reasonOf } from '../../formats/text.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { readingMedia } from '../reading.ts';

const BATCH_ROWS = 500;

type Checked = { bytes: number; modifiedMs: number; checksum: number } | { reason: string };

async function check(media: Media, context: JobContext<ScanRow>): Promise<Checked> {
  try {
    const { looksBroken, ...stamp } = checkFile(media.path);
    if (looksBroken) {
      const { readGrey } = await import('../../formats/media/read-media.ts');
      await context.reading(media.path, () => readGrey(media));
    }
    return stamp;
  } catch (error) {
    return { reason: reasonOf(error, media.path) };
  }
}

export const scan: Handler<'scan'> = async ({ path, options, passOver = [] }, job) => {
  const context: JobContext<ScanRow> = {
    ...job,
    async reading(file, read) {
      if (passOver.includes(file)) throw new InputError('Reading it crashes or hangs the decoder.');
      return job.reading(file, read);
    },
  };
  const looking = (records: number): void => context.progress({ step: 'Looking for labels', done: records });
  const found = scanPath(path, options, {
    signal: context.signal,
    progress: looking,
    reading: (file, read) => readingMedia(context, file, read),
  });
  let batch: ScanRow[] = [];
  let storing: Promise<void> | undefined;
  let last: { path: string; checked: Checked } | undefined;
  let done = 0;

  /** Main stores one batch while the next is scanned. */
  const flush = async (): Promise<void> => {
    await storing;
    storing = context.send(batch);
    // A failure is thrown where `storing` is next awaited.
    storing.catch(() => {});
    batch = [];
  };

  looking(0);
  for await (const finding of found.findings) {
    context.signal.throwIfAborted();
    if ('skipped' in finding) batch.push(finding);
    else {
      const { media } = finding.frame;
      if (media.path !== last?.path) {
        last = { path: media.path, checked: await check(media, context) };
        if ('reason' in last.checked) batch.push({ skipped: { file: media.path, ...last.checked } });
      }
      if (!('reason' in last.checked)) batch.push({ frame: { ...finding.frame, ...last.checked } });
      context.progress({ step: 'Reading', done: ++done });
    }
    if (batch.length >= BATCH_ROWS) await flush();
  }
  await flush();
  await storing;
  return { root: found.root, layouts: [...found.layouts], labelFiles: [...found.labelFiles] };
};
