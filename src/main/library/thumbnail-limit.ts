import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';

const THUMBNAIL_BYTES = 10 ** 9;

/** Bytes written to each cache since this process last trimmed it. */
const written = new Map<string, number>();

async function trim(folder: string, limit: number): Promise<void> {
  const files: { path: string; size: number; at: number }[] = [];
  for (const part of await readdir(folder)) {
    const list = async (name: string): Promise<void> => {
      const path = join(folder, part, name);
      const stats = await stat(path).catch(() => undefined);
      if (stats) files.push({ path, size: stats.size, at: stats.mtimeMs });
    };
    await pMap(await readdir(join(folder, part)).catch(() => []), list, { concurrency: 2 });
  }
  let total = 0;
  for (const { path, size } of files.sort((a, b) => b.at - a.at)) {
    if ((total += size) > limit) await rm(path, { force: true });
  }
}

/** Call after each write. At the first, and after each tenth of the limit, the oldest files make room. */
export async function keepWithinLimit(folder: string, added: number, limit = THUMBNAIL_BYTES): Promise<void> {
  const total = (written.get(folder) ?? Infinity) + added;
  const due = total >= limit / 10;
  written.set(folder, due ? 0 : total);
  if (due) await trim(folder, 0.9 * limit);
}
