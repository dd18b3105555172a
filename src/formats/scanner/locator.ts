import { basename, dirname, join, resolve } from 'node:path';
import { mediaKind } from '../../core/records/media-kind.ts';
import { isWithin, statOf } from '../../files/paths.ts';
import { foldName, tailsOf, withoutExtension, append } from '../folder.ts';
import type { Listing } from '../labels/label-format.ts';
import { namesLabels } from './folder-roles.ts';
import { walk } from './walk.ts';

/** A picture's absolute path; null if several fit equally well; undefined if none does. */
export type Location = string | null | undefined;

/** Finds the pictures that documents name, also after they were moved or written on another system. */
export class Locator {
  private readonly root: string;
  /** Only the last folder's index is kept, because documents come folder by folder. */
  private indexed: { start: string; byName: Map<string, string[]> } | undefined;

  constructor(root: string) {
    this.root = root;
  }

  /** Follows a listing's paths as written. With `confined`, a copy inside the root comes before the original. */
  asWritten(
    document: string,
    { file, path, drawnCopy }: Pick<Listing, 'file' | 'path' | 'drawnCopy'>,
    confined: boolean,
  ): string | undefined {
    return (path ? [path, file] : [file])
      .flatMap((name) => (name.includes('\\') ? [name, name.replaceAll('\\', '/')] : [name]))
      .map((name) => resolve(dirname(document), name))
      .sort((a, b) => (confined ? Number(isWithin(this.root, b)) - Number(isWithin(this.root, a)) : 0))
      .find((candidate) => candidate !== drawnCopy && statOf(candidate)?.isFile());
  }

  /**
   * Looks near the document for paths that end in `files`, and then, if allowed, in their last parts. `except` is a
   * file beside the document that is known to be another picture.
   */
  async search(
    document: string,
    files: Set<string>,
    mayShorten: boolean,
    except?: string,
  ): Promise<Map<string, Location>> {
    const search = await this.searcher(document, files, except);
    const all = (shorten: boolean): Map<string, Location> =>
      new Map(files.values().map((file) => [file, search(file, shorten)]));
    const whole = all(false);
    return mayShorten && !whole.values().some(Boolean) ? all(true) : whole;
  }

  private async searcher(
    document: string,
    files: Set<string>,
    except: string | undefined,
  ): Promise<(file: string, shorten: boolean) => Location> {
    const folder = dirname(document);
    const byName = await this.index(
      except && isWithin(this.root, dirname(folder)) ? dirname(folder) : folder,
    );
    const uses = new Map<string, number>();
    for (const file of new Set(files.values().map((name) => tailsOf(name)[0] ?? ''))) {
      for (const tail of tailsOf(file)) uses.set(tail, (uses.get(tail) ?? 0) + 1);
    }
    const byTail = new Map<string, string[]>();
    for (const name of uses.keys()) {
      for (const path of byName.get(name) ?? []) {
        if (path === except) continue;
        const bare = foldName(basename(path)) !== name;
        for (const tail of tailsOf(bare ? withoutExtension(path) : path))
          if (uses.has(tail)) append(byTail, tail, path);
      }
    }
    // COCO's `keypoints_val2017.json` goes with `val2017/`.
    const title = `_${foldName(withoutExtension(basename(document))).replace(/[-. ]/g, '_')}_`;
    const inTitle = (path: string): boolean =>
      [dirname(path), dirname(dirname(path))].some((above) =>
        title.includes(`_${foldName(basename(above))}_`),
      );
    return (file, shorten) => {
      const tails = tailsOf(file).filter((tail, i) => i === 0 || (shorten && uses.get(tail) === 1));
      const paths = tails.map((tail) => byTail.get(tail)).find(Boolean);
      if (!paths || paths.length === 1) return paths?.[0];
      const preferred = [paths.filter((path) => dirname(path) === folder), paths.filter(inTitle)];
      return preferred.find((some) => some.length === 1)?.[0] ?? null;
    };
  }

  /** Indexes, by name and by stem, the pictures under the nearest folder from `start` up that has any. */
  private async index(start: string): Promise<Map<string, string[]>> {
    if (this.indexed?.start === start) return this.indexed.byName;
    const byName = new Map<string, string[]>();
    for (let home = start, pictures = 0; pictures === 0; home = dirname(home)) {
      byName.clear();
      for await (const visit of walk(home)) {
        if ('skipped' in visit) continue;
        for (const name of visit.folder.files.filter((file) => mediaKind(file) ?? /\.zip$/i.test(file))) {
          const path = join(visit.folder.path, name);
          append(byName, foldName(name), path);
          if (!mediaKind(name)) continue;
          append(byName, foldName(withoutExtension(name)), path);
          pictures++;
        }
      }
      const inScan = home !== this.root && isWithin(this.root, home);
      if (!inScan && !namesLabels(basename(home)) && !namesLabels(basename(dirname(home)))) break;
    }
    this.indexed = { start, byName };
    return byName;
  }
}
