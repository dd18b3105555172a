import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { Size } from '../canvas/viewport.ts';
import { callBackend, type FrameSummary } from './client.ts';
import { reportIfOverdue } from './connection.ts';

/** The size is the original's, which landmarks refer to; the bitmap may be smaller. */
export interface Picture extends Size {
  bitmap: ImageBitmap;
}

type PictureOf = Pick<FrameSummary, 'id' | 'changed'>;

const THUMBNAIL_SIDE = 320;
/** A browser opens six connections to a host; thumbnails must leave some for edits. */
const CONCURRENT_THUMBNAILS = 4;

async function loadPicture(url: string, signal?: AbortSignal): Promise<Picture> {
  const response = await callBackend(url, { signal });
  return {
    bitmap: await createImageBitmap(await response.blob()),
    width: Number(response.headers.get('x-original-width')),
    height: Number(response.headers.get('x-original-height')),
    pixelAspect: Number(response.headers.get('x-pixel-aspect')),
  };
}

export function pictureQuery({ id, changed }: PictureOf): UseQueryOptions<Picture> {
  return queryOptions<Picture>({
    queryKey: ['picture', id, changed],
    queryFn: ({ signal }) => reportIfOverdue(loadPicture(`/api/frames/${id}/picture`, signal)),
    meta: { picture: true },
    // A decoded photograph can take 100 MB.
    gcTime: 1000,
  });
}

export function thumbnailQuery({ id, changed }: PictureOf): UseQueryOptions<Picture> {
  return queryOptions<Picture>({
    queryKey: ['thumbnail', id, changed],
    // A request that was sent keeps its lock even if it is aborted, as Electron would go on decoding it.
    queryFn: ({ signal }) =>
      navigator.locks.request(`thumbnail-${id % CONCURRENT_THUMBNAILS}`, { signal }, () =>
        loadPicture(`/api/frames/${id}/picture?maxSide=${THUMBNAIL_SIDE}`),
      ),
    meta: { picture: true },
    gcTime: 10_000,
  });
}
