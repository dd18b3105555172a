import { messageOf } from '../core/errors.ts';

/** An error as users see it. */
export function oneLine(error: unknown): string {
  return messageOf(error).replaceAll(/\s*\n\s*/g, ' ');
}
