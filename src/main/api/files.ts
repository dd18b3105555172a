import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, extname, join, resolve } from 'node:path';
import { pickRequest } from '../../contracts/file-choice.ts';
import { path, resolvePathsWith } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { fullPath } from '../../files/paths.ts';
import { naturally } from '../store/text-ranks.ts';
import { procedure, router } from './procedures.ts';

// The studio has no working folder that a person could see, so the paths in its requests start from the home folder.
resolvePathsWith((typed) => fullPath(typed, homedir()));

const MAX_ENTRIES = 5000;

async function isFolder(target: string): Promise<boolean> {
  return (await stat(target).catch(() => undefined))?.isDirectory() ?? false;
}

/** A browser cannot tell a page where a file is, so the page lists this machine's folders itself. */
export const filesRouter = router({
  list: procedure
    .input(pickRequest.pick({ kind: true, extensions: true }).extend({ folder: path.optional() }))
    .query(async ({ input: { kind, extensions, folder: asked = '' } }) => {
      const folder = resolve(homedir(), asked);
      if (!(await isFolder(folder))) throw new InputError(`${folder} is not a folder.`);
      const folders: string[] = [];
      const files: string[] = [];
      for (const entry of await readdir(folder, { withFileTypes: true })) {
        const { name } = entry;
        if (name.startsWith('.')) continue;
        const wanted = !extensions || extensions.includes(extname(name).slice(1).toLowerCase());
        if (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(join(folder, name)))))
          folders.push(name);
        else if (wanted) files.push(name);
      }
      const entries = (names: string[]): { name: string; path: string }[] =>
        names
          .sort(naturally.compare)
          .slice(0, MAX_ENTRIES)
          .map((name) => ({ name, path: join(folder, name) }));
      return {
        folder,
        parent: dirname(folder),
        folders: entries(folders),
        files: kind === 'file' ? entries(files) : [],
        fileCount: files.length,
        shortened: Math.max(folders.length, kind === 'file' ? files.length : 0) > MAX_ENTRIES,
      };
    }),
});
