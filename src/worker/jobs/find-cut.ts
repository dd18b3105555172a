import { InputError } from '../../core/errors.ts';
import type { GreyImage, Media } from '../../core/records/frame.ts';
import { CUT, glanceAt, movement, type Glance } from '../../core/video/glance.ts';
import { decodedFrames } from '../decoded-frames.ts';
import type { Handler } from '../job-context.ts';

export const findCut: Handler<'findCut'> = async ({ pictures }, context) => {
  const frames = pictures.map((media, index) => ({ media, index }));
  let last: { index: number; size: string; glance: Glance } | undefined;
  for await (const decoded of decodedFrames<GreyImage, { media: Media; index: number }>(frames, context)) {
    const { index } = decoded.frame;
    if ('fault' in decoded) {
      if (index === 0 || index === frames.length - 1) throw new InputError(decoded.fault);
      continue;
    }
    const { image } = decoded;
    const next = { index, size: `${image.width} ${image.height}`, glance: glanceAt(image) };
    // Two frames of one video are likely to show one scene, however fast it moves.
    const most = decoded.frame.media.frame === undefined ? CUT : 2 * CUT;
    if (last && (last.size !== next.size || movement(last.glance, next.glance) > most))
      return [last.index, index];
    last = next;
  }
  return null;
};
