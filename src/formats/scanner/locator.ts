import { basename, dirname, join, resolve } from 'node:path';
import { foldName, statOf, tailsOf, withoutExtension } from '../folder.ts';
import type { Listing } from '../labels/label-format.ts';
import { mediaKind } from '../media/media-kind.ts';
import { namesLabels } from './folder-roles.ts';
import { append, isInside } from './paths.ts';
import { walk } from './walk.ts';

/** A picture's absolute path; null if several fit equally well; undefined if none does. */
export type Location = string | null | undefined;

/** Finds the pictures that documents name, also after they were moved or written on another system. */
export class Locator {
  private readonly root: string;
  /** Only the last is kept: documents come folder by folder. */
  private indexed: { start: string; byName: Map<string, string[]> } | undefined;

  constructor(root: string) {
    this.root = root;
  }

  /** With `confined`, a copy inside the root is preferred to the original outside it. */
  async locate(document: string, listings: Listing[], confined: boolean): Promise<Location[]> {
    const folder = dirname(document);
    const direct = listings.map(({ file, path }) =>
      (path ? [path, file] : [file])
        .flatMap((name) => (name.includes('\\') ? [name, name.replaceAll('\\', '/')] : [name]))
        .map((name) => resolve(folder, name))
        .toSorted((a, b) => (confined ? Number(isInside(this.root, b)) - Number(isInside(this.root, a)) : 0))
        .find((candidate) => statOf(candidate)?.isFile()),
    );
    const settled = (path: string | undefined): boolean => !!path && (!confined || isInside(this.root, path));
    if (direct.every(settled)) return direct;

    const search = await this.searcher(document, listings);
    const whole = listings.map(({ file }, i) => (settled(direct[i]) ? direct[i] : search(file, false)));
    // If some paths hold as they are, the folders have not been rearranged, and the others are missing.
    const found = whole.some(Boolean) ? whole : listings.map(({ file }) => search(file, true));
    return found.map((path, i) => path ?? direct[i] ?? path);
  }

  private async searcher(
    document: string,
    listings: Listing[],
  ): Promise<(file: string, shorten: boolean) => Location> {
    const byName = await this.index(dirname(document));
    const uses = new Map<string, number>();
    for (const tails of new Map(listings.map(({ file }) => [tailsOf(file)[0], tailsOf(file)])).values()) {
      for (const tail of tails) uses.set(tail, (uses.get(tail) ?? 0) + 1);
    }
    const byTail = new Map<string, string[]>();
    for (const name of uses.keys()) {
      for (const path of byName.get(name) ?? []) {
        const bare = foldName(basename(path)) !== name;
        for (const tail of tailsOf(bare ? withoutExtension(path) : path))
          if (uses.has(tail)) append(byTail, tail, path);
      }
    }
    // COCO's `keypoints_val2017.json` goes with `val2017/`.
    const title = `_${foldName(withoutExtension(basename(document))).replace(/[-. ]/g, '_')}_`;
    const inTitle = (path: string): boolean =>
      [dirname(path), dirname(dirname(path))].some((folder) =>
        title.includes(`_${foldName(basename(folder))}_`),
      );
    return (file, shorten) => {
      const tails = tailsOf(file).filter((tail, i) => i === 0 || (shorten && uses.get(tail) === 1));
      const paths = tails.map((tail) => byTail.get(tail)).find(Boolean);
      if (!paths || paths.length === 1) return paths?.[0];
      const preferred = [paths.filter((path) => dirname(path) === dirname(document)), paths.filter(inTitle)];
      return preferred.find((some) => some.length === 1)?.[0] ?? null;
    };
  }

  /** The pictures under the nearest folder, from `start` up, that has any; by name and by stem. */
  private async index(start: string): Promise<Map<string, string[]>> {
    if (this.indexed?.start === start) return this.indexed.byName;
    const byName = new Map<string, string[]>();
    for (let home = start; byName.size === 0; home = dirname(home)) {
      for await (const visit of walk(home)) {
        if ('skipped' in visit) continue;
        for (const name of visit.folder.files.filter(mediaKind)) {
          const path = join(visit.folder.path, name);
          append(byName, foldName(name), path);
          append(byName, foldName(withoutExtension(name)), path);
        }
      }
      const inScan = home !== this.root && isInside(this.root, home);
      if (!inScan && !namesLabels(basename(home)) && !namesLabels(basename(dirname(home)))) break;
    }
    this.indexed = { start, byName };
    return byName;
  }
}
