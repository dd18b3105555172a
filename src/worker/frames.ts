import type { FrameSource } from '../contracts/job.ts';
import type { Frame, Skipped } from '../core/records/frame.ts';
import { inDisplayPixels, type DisplaySize } from '../core/shapes/pixel-aspect.ts';
import { counted } from '../core/wording.ts';
import { videoSize } from '../formats/media/video.ts';
import { scanPath } from '../formats/scan.ts';
import type { JobContext } from './job-context.ts';
import { requireStillThere } from './lost-source.ts';
import { readingMedia, type ReadingContext } from './reading.ts';

/**
 * Yields a job's frames, from files or from main. Files that a scan cannot use are added to `skipped`. So are
 * unchecked predictions in files, whose frames come without faces, so that no job learns from them or scores against
 * them.
 */
export async function* storedFramesOf(
  source: FrameSource,
  context: Pick<JobContext<never, Frame>, 'input' | 'signal'> & ReadingContext,
  skipped: Skipped[],
  { keepPredictions = false } = {},
): AsyncGenerator<Frame<'stored'>> {
  if (source.kind === 'input') return yield* context.input();
  for (const path of source.paths) {
    const predictions = { file: path, reason: '' };
    let predicted = 0;
    let last = path;
    for await (const finding of scanPath(path, source.options, { signal: context.signal }).findings) {
      context.signal.throwIfAborted();
      if ('frame' in finding) last = finding.frame.media.path;
      if ('skipped' in finding) skipped.push(finding.skipped);
      else if (keepPredictions || finding.frame.status !== 'predicted') yield finding.frame;
      else {
        // It comes first, since a job that finds no labels quotes the first reason.
        if (predicted++ === 0) skipped.unshift(predictions);
        predictions.reason = `The points of ${counted(predicted, 'frame')} are unchecked predictions, not labels. Import them, and approve or correct them first.`;
        const { status: _status, author: _author, ...frame } = finding.frame;
        yield { ...frame, faces: [] };
      }
    }
    // A scan passes over folders that it cannot list, so it would not notice this.
    requireStillThere(last);
  }
}

/** Is like `storedFramesOf`, but gives the faces in the pixels of the decoded pictures. */
export async function* framesOf(
  ...request: Parameters<typeof storedFramesOf>
): AsyncGenerator<Frame<'image'>> {
  const [, context] = request;
  let video: { path: string; size?: DisplaySize } | undefined;
  for await (const frame of storedFramesOf(...request)) {
    const { path, frame: number } = frame.media;
    // A video that does not open is reported when its frames are decoded.
    if (number !== undefined && path !== video?.path)
      video = { path, size: await readingMedia(context, path, () => videoSize(path)).catch(() => undefined) };
    const size = number === undefined ? undefined : video!.size;
    const faces = frame.faces.map((face) => inDisplayPixels(size, face));
    yield { ...frame, faces, ...(size?.stored && { displaySize: size }) };
  }
}

export function totalOf(source: FrameSource): number | undefined {
  return source.kind === 'input' ? source.total : undefined;
}

/** Makes a source of the same pictures that opens no label file. */
export function withoutLabels(source: FrameSource): FrameSource {
  return source.kind === 'paths' ? { ...source, options: { ...source.options, ignoreLabels: true } } : source;
}
