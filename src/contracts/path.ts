import { z } from 'zod';

let resolvePath = (typed: string): string => typed;

/** Only the backend knows the machine's folders, so it says how a typed path becomes a full one. */
export function resolvePathsWith(resolve: (typed: string) => string): void {
  resolvePath = resolve;
}

export const path = z
  .string()
  .min(1)
  .max(4096)
  .overwrite((typed) => typed && resolvePath(typed));
