import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { Hono } from 'hono';
import { z } from 'zod';
import { InputError, oneLine } from '../../core/errors.ts';
import { backUpIfDue } from '../features/backup/backups.ts';
import { framePicture } from '../features/browse/pictures.ts';
import { LiveService } from '../features/live/service.ts';
import { PersonalisationService } from '../features/personalise/service.ts';
import { JobQueue } from '../jobs/queue.ts';
import { WorkerProcess } from '../jobs/worker-process.ts';
import { Library } from '../store/library.ts';
import type { Context } from './procedures.ts';
import { api } from './router.ts';

const BACKUP_CHECK_MS = 60_000;
/** Holds the columns that paging through a very large library reads again and again. */
const CACHE_KIB = 64_000;

const pictureRequest = z.object({
  id: z.coerce.number().int().positive(),
  maxSide: z.coerce.number().int().min(16).max(16_384).optional(),
});

export interface Backend {
  fetch(request: Request): Promise<Response>;
  close(): Promise<void>;
}

/**
 * The API over one library. It trusts every request: whoever mounts it decides who may call. With `background`,
 * its jobs run at a lower priority.
 */
export function openBackend(libraryDir: string, { background = true } = {}): Backend {
  const library = new Library(libraryDir);
  library.db.pragma(`cache_size = -${CACHE_KIB}`);
  const context: Context = {
    library,
    queue: new JobQueue(library, { background }),
    interactiveWorker: new WorkerProcess(),
    personalisation: new PersonalisationService(library),
    live: new LiveService(library),
  };
  const app = new Hono();
  app.all('/api/trpc/*', ({ req }) =>
    fetchRequestHandler({
      endpoint: '/api/trpc',
      req: req.raw,
      router: api,
      createContext: () => context,
      allowMethodOverride: true,
    }),
  );
  app.get('/api/frames/:id/picture', async ({ req }) => {
    const { id, maxSide } = pictureRequest.parse({
      id: req.param('id'),
      maxSide: req.query('maxSide') || undefined,
    });
    const picture = await framePicture(library, context.interactiveWorker, id, maxSide, req.raw.signal);
    const headers = {
      'content-type': picture.contentType,
      // Faces stay out of the browser's disk cache, which removing a subject could not clear.
      'cache-control': 'no-store',
      'x-original-width': String(picture.width),
      'x-original-height': String(picture.height),
      'x-pixel-aspect': String(picture.pixelAspect ?? 1),
    };
    return new Response(picture.bytes as Uint8Array<ArrayBuffer>, { headers });
  });
  app.onError((error, { text }) =>
    text(oneLine(error), error instanceof z.ZodError ? 400 : error instanceof InputError ? 404 : 500),
  );

  let backingUp = Promise.resolve();
  const backUpNext = (): Promise<void> => (backingUp = backingUp.then(() => backUpIfDue(library)));
  const timer = setInterval(() => void backUpNext(), BACKUP_CHECK_MS).unref();
  return {
    fetch: async (request) => app.fetch(request),
    async close() {
      clearInterval(timer);
      await context.live.close();
      await context.queue.close();
      context.interactiveWorker.close();
      await context.personalisation.close();
      await backUpNext();
      library.close();
    },
  };
}
