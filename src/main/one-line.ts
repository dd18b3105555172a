import { z } from 'zod';
import { messageOf } from '../core/errors.ts';

/** An error as users see it. */
export function oneLine(error: unknown): string {
  if (!(error instanceof z.ZodError)) return messageOf(error).replaceAll(/\s*\n\s*/g, ' ');
  return `${error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ')}.`;
}
