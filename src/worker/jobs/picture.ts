import { readPicture } from '../../formats/media/read-picture.ts';
import type { Handler } from '../job-context.ts';

export const picture: Handler<'picture'> = ({ media, maxSide }, context) =>
  context.reading(media.path, () => readPicture(media, maxSide));
