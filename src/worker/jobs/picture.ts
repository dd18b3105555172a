import { readPicture } from '../../formats/media/read-picture.ts';
import type { Handler } from '../job-context.ts';
import { readingMedia } from '../reading.ts';

export const picture: Handler<'picture'> = ({ media, maxSide }, context) =>
  readingMedia(context, media.path, () => readPicture(media, maxSide));
