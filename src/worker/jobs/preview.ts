import type { Preview } from '../../contracts/import.ts';
import { evenlySpacedIndexes } from '../../core/numbers.ts';
import type { Frame, Skipped } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { readPicture } from '../../formats/media/read-picture.ts';
import { scanPath } from '../../formats/scan.ts';
import { walk } from '../../formats/scanner/walk.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { readingMedia } from '../reading.ts';

/** A scan looks for labels in the whole tree before its first frame. This long is given to that. */
const SURVEY_MS = 3000;
const READING_MS = 1000;
const MAX_FRAMES = 5000;
const LISTED_FILES = 100;
const FILES_OF_A_REASON = 20;

interface PartialScan extends Pick<Preview, 'layouts' | 'complete' | 'skipped'> {
  frames: Frame[];
}

async function partialScan(
  path: string,
  options: ScanOptions,
  context: JobContext,
  signal = context.signal,
): Promise<PartialScan> {
  const scan = scanPath(path, options, {
    signal,
    reading: (file, read) => readingMedia(context, file, read),
  });
  const frames: Frame[] = [];
  const skipped: Skipped[] = [];
  let complete = true;
  let deadline: number | undefined;
  for await (const finding of scan.findings) {
    deadline ??= performance.now() + READING_MS;
    if ('frame' in finding) frames.push(finding.frame);
    else skipped.push(finding.skipped);
    complete = frames.length < MAX_FRAMES && performance.now() < deadline;
    if (!complete) break;
  }
  if (!complete) skipped.push(...scan.unused());
  return { frames, skipped, complete, layouts: [...scan.layouts] };
}

async function firstFolderOfPictures(path: string): Promise<string> {
  for await (const visit of walk(path)) {
    if ('folder' in visit && (visit.layout || visit.folder.files.some(mediaKind))) return visit.folder.path;
  }
  return path;
}

function spread<Item>(items: Item[], count: number): Item[] {
  return evenlySpacedIndexes(items.length, count).map((index) => items[index]!);
}

export const preview: Handler<'preview'> = async ({ path, options, samples: count, maxSide }, context) => {
  const patience = AbortSignal.timeout(SURVEY_MS);
  const { frames, skipped, ...read } = await partialScan(
    path,
    options,
    context,
    AbortSignal.any([context.signal, patience]),
  ).catch(async (error: unknown) => {
    if (error !== patience.reason) throw error;
    const part = await firstFolderOfPictures(path);
    const seen = await partialScan(part, options, context);
    return { ...seen, complete: seen.complete && part === path };
  });
  const labelled = frames.filter(({ faces }) => faces.some((face) => face.landmarks));
  const predicted = labelled.filter(({ status }) => status === 'predicted').length;
  const shown = spread(labelled.length > 0 ? labelled : frames, count);
  const samples: Preview['samples'] = [];
  for await (const decoded of decodedFrames(shown, context, (media) => readPicture(media, maxSide))) {
    if ('fault' in decoded) skipped.unshift(skippedFrame(decoded));
    else samples.push({ frame: decoded.frame, picture: decoded.image });
  }
  return {
    ...read,
    images: frames.length,
    labelled: labelled.length - predicted,
    predicted,
    subjects: new Set(frames.flatMap(({ subject }) => subject ?? [])).size,
    skipped: [...Map.groupBy(skipped, ({ reason }) => reason).values()]
      .flatMap((files) => files.slice(0, FILES_OF_A_REASON))
      .slice(0, LISTED_FILES),
    samples,
  };
};
