import { basename, dirname, join, normalize, resolve, sep } from 'node:path';
import type { Skipped } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { counted } from '../../core/wording.ts';
import { sortNaturally } from '../folder.ts';
import type { DocumentFormat, Labels, Listing } from '../labels/label-format.ts';
import { readSidecar, sidecarFormatOf } from '../labels/sidecar-formats.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { Spool } from '../spool.ts';
import { quoted } from '../text.ts';
import type { Claim } from './claim.ts';
import type { ScanHooks } from './hooks.ts';
import { Locator, type Location } from './locator.ts';
import { append, isInside } from './paths.ts';
import { breathe } from './walk.ts';

/** Up to this many missing pictures are reported one by one. */
const MAX_NAMED = 20;
const ZIP_MEMBER = /^(.+?\.zip)\/(.+)$/i;

/**
 * Which of a document's pictures count: `inside` takes those in the root and reports the rest; `all` takes
 * them wherever they are; `borrowed`, for a document that the user did not pick, reports nothing.
 */
export type Reach = 'inside' | 'all' | 'borrowed';

/** A listing as the spool holds it. `document`, and `labels` if it is a number, are places in lists. */
type Kept = Omit<Listing, 'labels'> & { document: number; labels: Labels | number };

function report(document: string, files: Set<string>, complaint: string): Skipped[] {
  const names = [...files];
  const reasons =
    names.length <= MAX_NAMED
      ? names.map((name) => `It names ${quoted(name)}: ${complaint}.`)
      : [`It names ${counted(names.length, 'file')}, such as ${quoted(names[0]!)}: ${complaint}.`];
  return reasons.map((reason) => ({ file: document, reason }));
}

function isPicture(path: string, { labels }: Kept): boolean {
  if (mediaKind(path)) return true;
  return /\.zip$/i.test(path) && typeof labels !== 'number' && labels.entry !== undefined;
}

/** `archive.zip/member`, as `track` writes it. */
function asMember(listing: Kept): Kept | undefined {
  const [, file, entry] = ZIP_MEMBER.exec(listing.file) ?? [];
  const { labels } = listing;
  return file && typeof labels !== 'number' ? { ...listing, file, labels: { ...labels, entry } } : undefined;
}

/** What the annotation files of a scan say, by picture. */
export class Documents implements Disposable {
  /** Where our own exports say that their pictures' names start. */
  readonly nameRoots = new Set<string>();
  readonly skipped: Skipped[] = [];
  private readonly listings = new Spool<Kept>();
  /** Both are filed by folder, so that only one folder's names are in memory at a time. */
  private readonly placed = new Spool<[picture: string, listing: number]>();
  private readonly sidecars = new Spool<string>();
  private current: { folder: string; listings: Map<string, number[]> } | undefined;
  private readonly documents: Pick<Claim, 'source' | 'format' | 'file'>[] = [];
  private readonly deferred: (() => Labels[])[] = [];
  private readonly root: string;
  private readonly options: ScanOptions;
  private readonly hooks: ScanHooks;
  private readonly locator: Locator;

  constructor(root: string, options: ScanOptions, hooks: ScanHooks) {
    this.root = root;
    this.options = options;
    this.hooks = hooks;
    this.locator = new Locator(root);
  }

  /** Throws if the document cannot be read to its end, and then none of it counts. */
  async add(file: string, format: DocumentFormat, reach: Reach): Promise<void> {
    const source = format.inParts ? dirname(file) : file;
    const document = this.documents.push({ source, format: format.name, file }) - 1;
    const first = this.listings.length;
    for (const listing of format.read(file, this.options)) {
      if (listing && 'notice' in listing) this.skipped.push({ file, reason: listing.notice });
      else if (listing) {
        const { labels } = listing;
        const kept = typeof labels === 'function' ? this.deferred.push(labels) - 1 : labels;
        this.listings.add({ ...listing, document, labels: kept });
      }
      await this.pause();
    }

    const [missing, ambiguous, outside] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const count = this.listings.length - first;
    for await (const [record, listing, path] of this.located(file, first, reach === 'inside')) {
      if (path === null) ambiguous.add(listing.file);
      else if (!path || !isPicture(path, listing)) {
        if (!listing.optional) missing.add(listing.file);
      } else if (reach !== 'all' && !isInside(this.root, path)) outside.add(listing.file);
      else {
        this.placed.file(dirname(path), [basename(path), record]);
        if (listing.path && path.endsWith(sep + normalize(listing.file))) {
          this.nameRoots.add(resolve(path.slice(0, -listing.file.length)));
        }
        if (listing.sidecar) this.sidecars.file(dirname(listing.sidecar), basename(listing.sidecar));
      }
    }
    if (reach === 'borrowed') return;
    if (count === 0) this.skipped.push({ file, reason: 'It names no images.' });
    this.skipped.push(
      ...report(file, missing, 'no such image or video was found'),
      ...report(file, ambiguous, 'several folders hold a file of that name'),
      ...report(file, outside, 'outside the chosen folder; choose the annotation file itself to follow it'),
    );
  }

  /** The folders whose pictures have claims, in natural order. Ask this and what follows after the last `add`. */
  folders(): string[] {
    return sortNaturally(this.placed.keys());
  }

  picturesIn(folder: string): string[] {
    return sortNaturally(this.listingsIn(folder).keys()).map((name) => join(folder, name));
  }

  /** The names of the label files that a document gives to a picture. */
  sidecarsIn(folder: string): Set<string> {
    return new Set(this.sidecars.under(folder));
  }

  claimsOn(path: string): Claim[] {
    return (this.listingsIn(dirname(path)).get(basename(path)) ?? []).map((record) => {
      const { document, labels, sidecar } = this.listings.at(record);
      const claim = this.documents[document]!;
      if (typeof labels === 'number') return { ...claim, labels: this.deferred[labels]! };
      if (sidecar) {
        const { frame, entry, grid } = labels;
        const read = (): Labels[] => [
          { ...readSidecar(sidecar, sidecarFormatOf(sidecar)!), frame, entry, grid },
        ];
        return { ...claim, entry, file: sidecar, labels: read };
      }
      return { ...claim, entry: labels.entry, labels };
    });
  }

  [Symbol.dispose](): void {
    for (const spool of [this.listings, this.placed, this.sidecars]) spool[Symbol.dispose]();
  }

  private listingsIn(folder: string): Map<string, number[]> {
    if (this.current?.folder !== folder) {
      this.current = { folder, listings: new Map() };
      for (const [name, record] of this.placed.under(folder)) append(this.current.listings, name, record);
    }
    return this.current.listings;
  }

  /** The listings from `first` on. Those whose paths do not hold as they are written come last. */
  private async *located(
    document: string,
    first: number,
    confined: boolean,
  ): AsyncGenerator<[record: number, listing: Kept, location: Location]> {
    const { listings, locator } = this;
    const end = listings.length;
    const strayed: number[] = [];
    const names = new Set<string>();
    for (let record = first; record < end; record++) {
      const listing = listings.at(record);
      const path = locator.asWritten(document, listing, confined);
      if (path && (!confined || isInside(this.root, path))) yield [record, listing, path];
      else {
        strayed.push(record);
        names.add(listing.file).add(asMember(listing)?.file ?? listing.file);
      }
      await this.pause();
    }
    if (strayed.length === 0) return;

    // If some paths hold as they are, the folders have not been rearranged, and the others are missing.
    const found = await locator.search(document, names, strayed.length === end - first);
    const locate = (listing: Kept): Location =>
      found.get(listing.file) ?? locator.asWritten(document, listing, confined) ?? found.get(listing.file);
    for (const record of strayed) {
      const listing = listings.at(record);
      const path = locate(listing);
      const member = path ? undefined : asMember(listing);
      yield member ? [listings.add(member), member, locate(member)] : [record, listing, path];
      await this.pause();
    }
  }

  private async pause(): Promise<void> {
    this.hooks.progress?.(this.listings.length);
    await breathe();
    this.hooks.signal?.throwIfAborted();
  }
}
