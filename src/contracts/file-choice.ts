import { z } from 'zod';

/** Where the desktop door answers a `PickRequest` with a path, or null if the user cancels. */
export const PICK_ROUTE = '/api/desktop/pick';

export const pickRequest = z.object({
  title: z.string(),
  kind: z.enum(['folder', 'file']),
  /** Without dots. */
  extensions: z.array(z.string()).optional(),
});
export type PickRequest = z.infer<typeof pickRequest>;
