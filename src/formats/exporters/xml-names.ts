import type { Frame } from '../../core/records/frame.ts';

/** XML 1.0 has no way to write most control characters. */
export function refuseControlCharacters({ media }: Frame): string | undefined {
  const unfit = /(?![\t\n\r\x7F-\x9F])[\p{Cc}\uFFFE\uFFFF]/u.test(media.path + (media.entry ?? ''));
  return unfit ? 'Its name has a control character, which XML cannot hold.' : undefined;
}
