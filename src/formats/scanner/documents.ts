import { dirname, normalize, resolve, sep } from 'node:path';
import type { Skipped } from '../../core/records/frame.ts';
import type { DocumentFormat, Listing } from '../labels/label-format.ts';
import { mediaKind } from '../media/media-kind.ts';
import { counted, quoted } from '../text.ts';
import type { Claim } from './claim.ts';
import { Locator } from './locator.ts';
import { append, isInside } from './paths.ts';

/** Up to this many missing pictures are reported one by one. */
const MAX_NAMED = 20;

/**
 * Which of a document's pictures count: `inside` takes those in the root and reports the rest; `all` takes
 * them wherever they are; `borrowed`, for a document that the user did not pick, reports nothing.
 */
export type Reach = 'inside' | 'all' | 'borrowed';

function report(document: string, files: Set<string>, complaint: string): Skipped[] {
  const names = [...files];
  const reasons =
    names.length <= MAX_NAMED
      ? names.map((name) => `It names ${quoted(name)}: ${complaint}.`)
      : [`It names ${counted(names.length, 'file')}, such as ${quoted(names[0]!)}: ${complaint}.`];
  return reasons.map((reason) => ({ file: document, reason }));
}

function isPicture(path: string, { labels, sidecar }: Listing): boolean {
  if (mediaKind(path)) return true;
  return /\.zip$/i.test(path) && (typeof labels === 'function' ? !!sidecar : labels.entry !== undefined);
}

/** What the annotation files of a scan say, by picture. */
export class Documents {
  readonly claims = new Map<string, Claim[]>();
  /** Label files that a document gives to a picture. */
  readonly sidecars = new Set<string>();
  /** Where our own exports say that their pictures' names start. */
  readonly nameRoots = new Set<string>();
  readonly skipped: Skipped[] = [];
  private readonly root: string;
  private readonly locator: Locator;

  constructor(root: string) {
    this.root = root;
    this.locator = new Locator(root);
  }

  /** Throws if the document cannot be read. */
  async add(document: string, format: DocumentFormat, reach: Reach): Promise<void> {
    const source = format.inParts ? dirname(document) : document;
    const listings = format.read(document);
    const locations = await this.locator.locate(document, listings, reach === 'inside');
    const [missing, ambiguous, outside] = [new Set<string>(), new Set<string>(), new Set<string>()];
    listings.forEach((listing, i) => {
      const { file, labels, sidecar } = listing;
      const path = locations[i];
      if (path === null) ambiguous.add(file);
      else if (!path || !isPicture(path, listing)) {
        if (!listing.optional) missing.add(file);
      } else if (reach !== 'all' && !isInside(this.root, path)) outside.add(file);
      else {
        append(this.claims, path, { source, format: format.name, file: sidecar ?? document, labels });
        if (listing.path && path.endsWith(sep + normalize(file))) {
          this.nameRoots.add(resolve(path.slice(0, -file.length)));
        }
        if (sidecar) this.sidecars.add(sidecar);
      }
    });
    if (reach === 'borrowed') return;
    if (listings.length === 0) this.skipped.push({ file: document, reason: 'It names no images.' });
    this.skipped.push(
      ...report(document, missing, 'no such image or video was found'),
      ...report(document, ambiguous, 'several folders hold a file of that name'),
      ...report(
        document,
        outside,
        'outside the chosen folder; choose the annotation file itself to follow it',
      ),
    );
  }
}
