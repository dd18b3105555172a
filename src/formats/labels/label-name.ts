import type { Frame } from '../../core/records/frame.ts';
import { withoutExtension } from '../folder.ts';

/**
 * The relative path, without an extension, of a file that belongs to one frame: `s1/a` for an image,
 * `s1/clip/000001` for a video's first frame, `s1/archive/member` for a member of a zip.
 */
export function frameStem({ name, media }: Frame): string {
  const stem = withoutExtension(name);
  if (media.frame !== undefined) return `${stem}/${String(media.frame + 1).padStart(6, '0')}`;
  return media.entry === undefined ? stem : `${stem}/${withoutExtension(media.entry)}`;
}
