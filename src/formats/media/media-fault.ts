import { InputError, messageOf } from '../../core/errors.ts';
import type { Media } from '../../core/records/frame.ts';

const PLAIN_WORDS: [RegExp, string][] = [
  [/^ENOENT|^Input file is missing/, 'the file is missing'],
  [/^EACCES/, 'permission to read it is denied'],
  [/^Input Buffer is empty/, 'the file is empty'],
  [/unsupported image format/, 'it is not an image in a known format'],
  [/(?:premature|unexpected) end|end of stream|read error|truncated/i, 'the image is cut off'],
  // libvips keeps one error text for all threads, so another decode may have cleared it.
  [/corrupt header|^Unknown error/, 'the image is damaged or cut off'],
];

/** People count frames from 1. */
export function mediaName({ path, frame, entry }: Media): string {
  if (entry !== undefined) return `${path} (${entry})`;
  return frame === undefined ? path : `${path} (frame ${frame + 1})`;
}

/** Turns whatever a decoder throws into one line that names the file. */
export async function namingFaults<T>(media: Media, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const message = messageOf(error);
    const reason = PLAIN_WORDS.find(([pattern]) => pattern.test(message))?.[1] ?? message.split('\n')[0]!;
    throw new InputError(`${mediaName(media)}: ${reason.replace(/[.:\s]+$/, '')}.`, { cause: error });
  }
}
