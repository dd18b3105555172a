import { dirname, join } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { UPLOAD_LIMITS, UPLOAD_ROUTE } from '../../contracts/file-choice.ts';
import { InputError, oneLine } from '../../core/errors.ts';
import {
  addLibraryFile,
  moveLibraryFile,
  prepareLibraryFile,
  removeLibraryFiles,
} from '../../files/library-files.ts';
import { clearTemporaryFiles, hasDiskSpace } from '../store/own-files.ts';
import { droppedDir } from '../store/paths.ts';
import type { Handler } from './site.ts';

const UNFINISHED = '.partial';
const UNSAFE_PART =
  process.platform === 'win32'
    ? /^$|[. ]$|[\p{Cc}\\<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu
    : /^\.{0,2}$|[\p{Cc}\\]/u;

/** Names are refused and never altered, since label files refer to them. */
function partsOf(name: string): string[] {
  const parts = name.split('/');
  if (parts.length > UPLOAD_LIMITS.depth)
    throw new InputError(`${name} lies more than ${UPLOAD_LIMITS.depth} folders deep.`);
  if (parts.some((part) => UNSAFE_PART.test(part)))
    throw new InputError(`${JSON.stringify(name)} cannot be a file's name in the library.`);
  return parts;
}

async function store(libraryDir: string, file: string, name: string, request: Request): Promise<void> {
  const bytes = Number(request.headers.get('content-length') ?? NaN);
  if (!(bytes <= UPLOAD_LIMITS.bytes))
    throw new InputError(`${name} must come with a size of at most ${UPLOAD_LIMITS.bytes / 1e9} GB.`);
  prepareLibraryFile(libraryDir, file);
  if (!(await hasDiskSpace(dirname(file), bytes)))
    throw new InputError(
      `The library's disk has too little space for ${name}. Import it where it is instead.`,
    );
  await addLibraryFile(libraryDir, file, request.body ?? new Uint8Array());
}

/** Answers `UPLOAD_ROUTE`, and leaves the rest to `api`. */
export function withUploads(libraryDir: string, api: Handler): Handler {
  const root = droppedDir(libraryDir);
  const folderOf = (id: string): string => join(root, z.uuid().parse(id));
  const route = `${UPLOAD_ROUTE}/:id` as const;
  const app = new Hono();
  app.put(route, async ({ req }) => {
    const name = req.query('name') ?? '';
    await store(libraryDir, join(folderOf(req.param('id')) + UNFINISHED, ...partsOf(name)), name, req.raw);
    return new Response(null, { status: 204 });
  });
  app.post(route, async ({ req }) => {
    const folder = folderOf(req.param('id'));
    moveLibraryFile(libraryDir, folder + UNFINISHED, folder);
    clearTemporaryFiles(libraryDir);
    return Response.json(folder);
  });
  app.delete(route, async ({ req }) => {
    await removeLibraryFiles(libraryDir, [folderOf(req.param('id')) + UNFINISHED]);
    return new Response(null, { status: 204 });
  });
  app.notFound(async ({ req }) => api(req.raw));
  app.onError((error, { text }) =>
    text(oneLine(error), error instanceof InputError || error instanceof z.ZodError ? 400 : 500),
  );
  return (request) => app.fetch(request);
}
