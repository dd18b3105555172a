import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../..');

export function pagesMatching(...patterns: string[]) {
  return globSync(patterns, { cwd: root }).map((page) => page.replaceAll('\\', '/'));
}

const FENCE = /^```(\w*)\n([^]*?)^```$/gm;

/** A Markdown page's fenced blocks, and the text between them. */
export function readPage(page: string) {
  const text = readFileSync(join(root, page), 'utf8');
  return {
    blocks: [...text.matchAll(FENCE)].map(([, language, body]) => ({ language, body: body.trim() })),
    prose: text.replaceAll(FENCE, ''),
  };
}
