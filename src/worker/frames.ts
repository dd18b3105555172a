import type { FrameSource } from '../contracts/job.ts';
import type { Frame, Skipped } from '../core/records/frame.ts';
import { scanPath } from '../formats/scan.ts';
import type { JobContext } from './job-context.ts';

/** A job's frames, wherever they come from. Files that a scan cannot use are added to `skipped`. */
export async function* framesOf(
  source: FrameSource,
  context: Pick<JobContext<never, Frame>, 'input' | 'signal'>,
  skipped: Skipped[],
): AsyncGenerator<Frame> {
  if (source.kind === 'input') return yield* context.input();
  for (const path of source.paths) {
    for await (const finding of scanPath(path, source.options, { signal: context.signal }).findings) {
      context.signal.throwIfAborted();
      if ('frame' in finding) yield finding.frame;
      else skipped.push(finding.skipped);
    }
  }
}

export function totalOf(source: FrameSource): number | undefined {
  return source.kind === 'input' ? source.total : undefined;
}

/** The same pictures, found without opening a label file. */
export function withoutLabels(source: FrameSource): FrameSource {
  return source.kind === 'paths' ? { ...source, options: { ...source.options, ignoreLabels: true } } : source;
}
