import { createHash } from 'node:crypto';
import type { Fingerprint } from '../../contracts/media.ts';
import { thumbnailHash } from '../../core/image/thumbnail-hash.ts';
import type { GreyImage, Skipped } from '../../core/records/frame.ts';
import { perceptualHash } from '../../formats/media/perceptual-hash.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { pictureKey } from '../models/picture-key.ts';

const BATCH_ROWS = 200;

/** Hashes the pixels and not the file, so that a lossless copy in another format is an exact duplicate too. */
function digestOf({ width, height, pixels }: GreyImage): string {
  return createHash('sha256').update(`${width}x${height} `).update(pixels).digest('base64url');
}

/** Frames that are not from a library get their place in the source as their id. */
export const fingerprint: Handler<'fingerprint'> = async ({ source }, context) => {
  const skipped: Skipped[] = [];
  const total = totalOf(source);
  const rows: Fingerprint[] = [];
  let done = 0;
  for await (const decoded of decodedFrames(framesOf(source, context, skipped), context)) {
    if ('fault' in decoded) skipped.push(skippedFrame(decoded));
    else {
      const { frame, image } = decoded;
      rows.push({
        id: frame.id ?? done,
        digest: digestOf(image),
        pictureDigest: pictureKey(image),
        perceptualHash: perceptualHash(image),
        miniature: thumbnailHash(image),
      });
    }
    if (rows.length === BATCH_ROWS) await context.send(rows.splice(0));
    context.progress({ step: 'Comparing pictures', done: ++done, total });
  }
  await context.send(rows);
  return { skipped };
};
