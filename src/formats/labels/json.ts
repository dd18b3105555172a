import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors.ts';

export const MAX_JSON_DEPTH = 64;

/**
 * Python writes a missing number as NaN, which is not JSON, so it becomes null. Depth is checked in the
 * same pass: `JSON.parse` would take much time and memory over millions of open brackets.
 */
function strictJson(text: string): string {
  const pieces: string[] = [];
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (character === '\\') i++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === 'N' && text.startsWith('NaN', i)) {
      pieces.push(text.slice(start, i));
      start = i + 'NaN'.length;
    } else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MAX_JSON_DEPTH) {
      throw new InputError(`It nests more than ${MAX_JSON_DEPTH} levels deep.`);
    }
  }
  return [...pieces, text.slice(start)].join('null');
}

export function parseJson(text: string): unknown {
  const json = strictJson(text);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InputError(`It is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}.`);
  }
}

/** `value` as `schema` reads it, or an error that says where in `what` it differs. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new InputError(
    `${what} is malformed${path.length ? ` at ${z.core.toDotPath(path)}` : ''}: ${message}.`,
  );
}
