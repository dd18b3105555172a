import { InputError } from '../../core/errors.ts';
import type { GreyImage, Media } from '../../core/records/frame.ts';
import {
  CUT_MOTION,
  frameSignature,
  motionBetween,
  type FrameSignature,
} from '../../core/tracking/video/frame-signature.ts';
import { decodedFrames } from '../decoded-frames.ts';
import type { Handler } from '../job-context.ts';

export const findCut: Handler<'findCut'> = async ({ pictures }, context) => {
  const frames = pictures.map((media, index) => ({ media, index }));
  let last: { index: number; size: string; signature: FrameSignature } | undefined;
  for await (const decoded of decodedFrames<GreyImage, { media: Media; index: number }>(frames, context)) {
    const { index } = decoded.frame;
    if ('fault' in decoded) {
      if (index === 0 || index === frames.length - 1) throw new InputError(decoded.fault);
      continue;
    }
    const { image } = decoded;
    const next = { index, size: `${image.width} ${image.height}`, signature: frameSignature(image) };
    // Two frames of one video are likely to show one scene, however fast it moves.
    const most = decoded.frame.media.frame === undefined ? CUT_MOTION : 2 * CUT_MOTION;
    if (last && (last.size !== next.size || motionBetween(last.signature, next.signature) > most))
      return [last.index, index];
    last = next;
  }
  return null;
};
