import { z } from 'zod';

/** The desktop app answers a `PickRequest` here with a path, or with null if the user cancels. */
export const PICK_ROUTE = '/api/desktop/pick';

export const pickRequest = z.object({
  title: z.string(),
  kind: z.enum(['folder', 'file']),
  /** The extensions are given without dots. */
  extensions: z.array(z.string()).optional(),
});
export type PickRequest = z.infer<typeof pickRequest>;

/**
 * A browser does not tell where a dropped file is, so `serve` takes copies. Under `ROUTE/<uuid>`, PUT with
 * `?name=` adds a file, POST ends the upload and answers with its folder, and DELETE gives it up.
 */
export const UPLOAD_ROUTE = '/api/uploads';

/** The limits apply to one upload. An import by path copies nothing, and has no limits. */
export const UPLOAD_LIMITS = { files: 100_000, bytes: 50e9, depth: 32 };
