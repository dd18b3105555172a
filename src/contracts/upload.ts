/**
 * A browser does not tell where a dropped file is, so `serve` takes copies. Under `ROUTE/<uuid>`, PUT with
 * `?name=` adds a file, POST ends the upload and answers with its folder, and DELETE gives it up.
 */
export const UPLOAD_ROUTE = '/api/uploads';

/** Of one drop. Importing by path copies nothing, and has none of these. */
export const UPLOAD_LIMITS = { files: 100_000, bytes: 50e9, depth: 32 };
