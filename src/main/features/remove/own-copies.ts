/** Finds a person's files among those in the library's own folders of pictures. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { mediaKind } from '../../../core/records/media-kind.ts';
import { foldersAbove, isWithin } from '../../../files/paths.ts';
import type { Connection } from '../../store/connection.ts';
import { ownFolders, ownRoot } from '../../store/own-files.ts';
import { wordFinder, type Person } from './person.ts';

/** A table of labels names every picture, so searching for a few of the person's is enough to recognise it. */
const NAMES_SOUGHT = 100;
const LARGEST_TABLE = 2 ** 28;

export interface OwnCopies {
  files: string[];
  /** Videos and archives that other people's frames still need. */
  shared: string[];
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Every folder that holds one of the files, at any depth. */
function foldersOf(files: Iterable<string>): Set<string> {
  return new Set([...new Set(Array.from(files, dirname))].flatMap((one) => [one, ...foldersAbove(one)]));
}

function withoutExtension(path: string): string {
  return path.replace(/\.[^./\\]*$/, '');
}

/** The pictures that `a.pts`, `a.jpg.pts` and `a_2.pts` may label, each without its extension, likeliest first. */
function stemsOf(path: string): string[] {
  const stem = withoutExtension(path);
  return [stem, withoutExtension(stem), stem.replace(/_[^_/\\]+$/, '')];
}

/** Answers whether a file that no frame shows is about `theirs`, the person's pictures, rather than the `others`. */
function ownerTest(
  folder: string,
  theirs: string[],
  others: string[],
  names: string[],
): (path: string) => boolean {
  const ownFolder = foldersOf(theirs).difference(foldersOf(others));
  const theirStems = new Set(theirs.map(withoutExtension));
  const otherStems = new Set(others.map(withoutExtension));
  const theirNames = new Set(Array.from(theirStems, (stem) => basename(stem)));
  const otherNames = new Set(Array.from(otherStems, (stem) => basename(stem)));
  const hasName = wordFinder(names);
  const isNamed = (path: string): boolean => hasName(relative(folder, path));
  const nameTells = !others.some(isNamed);
  const listsThem = wordFinder(
    theirs.slice(0, NAMES_SOUGHT).map((path) => {
      const name = basename(withoutExtension(path));
      if (otherNames.has(name)) return `${basename(dirname(path))}/${basename(path)}`;
      return /\p{L}/u.test(name) ? name : basename(path);
    }),
  );
  return (path) => {
    if (foldersAbove(path).some((above) => ownFolder.has(above))) return true;
    const stems = stemsOf(path);
    const beside = stems.find((stem) => theirStems.has(stem) || otherStems.has(stem));
    if (beside) return !otherStems.has(beside);
    if (nameTells && isNamed(path)) return true;
    const elsewhere = stems
      .map((stem) => basename(stem))
      .find((one) => theirNames.has(one) || otherNames.has(one));
    if (elsewhere) return !otherNames.has(elsewhere);
    // A table of everybody's labels is deleted too. The other people's labels remain in the database.
    return !mediaKind(path) && statSync(path).size < LARGEST_TABLE && listsThem(readFileSync(path, 'utf8'));
  };
}

/** Collects, from the library and from each backup, which of the library's own pictures show the person and which others. */
export class OwnCopyFinder {
  private readonly libraryDir: string;
  private readonly folders: string[];
  private readonly theirs = new Set<string>();
  private readonly others = new Set<string>();
  private readonly listed = new Set<string>();

  constructor(libraryDir: string) {
    this.libraryDir = libraryDir;
    this.folders = ownFolders(libraryDir);
  }

  add(database: Connection, person: Person): void {
    const ids = new Set(person.frames.map(({ id }) => id));
    const datasets = database
      .tuples<[number, string]>('SELECT id, root FROM datasets')
      .map(([id, stored]) => {
        const root = ownRoot(this.libraryDir, stored) ?? stored;
        return {
          id,
          root,
          folders: this.folders.filter((one) => isWithin(one, root) || isWithin(root, one)),
        };
      });
    const roots = new Map(datasets.map(({ id, root }) => [id, root]));
    for (const { datasetId, name } of person.frames) this.theirs.add(resolve(roots.get(datasetId)!, name));
    const touched = this.touchedFolders();
    for (const { id, root, folders } of datasets) {
      for (const folder of folders) this.listed.add(folder);
      if (!folders.some((folder) => touched.has(folder))) continue;
      const frames = database.tuples<[number, string]>(
        'SELECT id, name FROM frames WHERE dataset_id = ?',
        id,
      );
      for (const [frameId, name] of frames) if (!ids.has(frameId)) this.others.add(resolve(root, name));
    }
  }

  /** `names` are the person's names as a subject. */
  find(names: string[]): OwnCopies {
    const files = [...this.touchedFolders()].flatMap((folder) => {
      const within = (paths: Set<string>): string[] => [...paths].filter((path) => isWithin(folder, path));
      const isTheirs = ownerTest(folder, within(this.theirs), within(this.others), names);
      return filesUnder(folder).filter(
        (path) => !this.others.has(path) && (this.theirs.has(path) || isTheirs(path)),
      );
    });
    // In an upload or a rendering that was never imported, only the folders' names say whose files they are.
    const unlisted = this.folders
      .filter((folder) => !this.listed.has(folder))
      .flatMap((folder) =>
        filesUnder(folder).filter((path) =>
          relative(folder, path)
            .split(sep)
            .some((part) => names.includes(part)),
        ),
      );
    return { files: [...files, ...unlisted], shared: [...this.theirs.intersection(this.others)] };
  }

  private touchedFolders(): Set<string> {
    const above = foldersOf(this.theirs);
    return new Set(this.folders.filter((folder) => above.has(folder)));
  }
}
