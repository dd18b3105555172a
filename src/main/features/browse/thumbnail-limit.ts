import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { removeLibraryFiles } from '../../../files/library-files.ts';
import { hasLibraryName } from '../../../files/library-names.ts';
import { thumbnailsDir } from '../../store/paths.ts';

const THUMBNAIL_BYTES = 10 ** 9;

/** Bytes written to each cache since this process last trimmed it. */
const written = new Map<string, number>();

async function trim(libraryDir: string, limit: number): Promise<void> {
  const folder = thumbnailsDir(libraryDir);
  const files: { path: string; size: number; at: number }[] = [];
  for (const part of await readdir(folder)) {
    const list = async (name: string): Promise<void> => {
      const path = join(folder, part, name);
      const stats = hasLibraryName(libraryDir, path) && (await stat(path).catch(() => undefined));
      if (stats) files.push({ path, size: stats.size, at: stats.mtimeMs });
    };
    await pMap(await readdir(join(folder, part)).catch(() => []), list, { concurrency: 2 });
  }
  let total = 0;
  const oldest = files.sort((a, b) => b.at - a.at).filter(({ size }) => (total += size) > limit);
  await removeLibraryFiles(
    libraryDir,
    oldest.map(({ path }) => path),
  );
}

/** Call this after each write. At the first call, and after each tenth of the limit, it deletes the oldest files. */
export async function keepWithinLimit(
  libraryDir: string,
  added: number,
  limit = THUMBNAIL_BYTES,
): Promise<void> {
  const total = (written.get(libraryDir) ?? Infinity) + added;
  const due = total >= limit / 10;
  written.set(libraryDir, due ? 0 : total);
  if (due) await trim(libraryDir, 0.9 * limit);
}
