import { basename, dirname, join, posix, sep } from 'node:path';
import { withEntry, type Frame } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { extensionOf, tailsOf, withoutExtension, append } from '../folder.ts';
import { countedImages } from '../labels/openface-files.ts';
import { OPENFACE } from '../labels/table-labels.ts';
import { folderKey } from '../scanner/folder-roles.ts';
import { frameOfLabel } from '../scanner/pairing.ts';
import type { Result } from './read-results.ts';

export interface Match {
  frameId: number;
  /** The image, video or archive. */
  path: string;
  /** How many parts of the two paths agree. */
  agreement: number;
}

interface Target {
  path: string;
  /** The number of parts in its name within its dataset. */
  depth: number;
}

type Outcome<Found> = Found | 'ambiguous' | undefined;

/** Lists a path's suffixes, longest first, without a picture's extension and folders such as `images` or `pts`. */
function endings(name: string): string[] {
  const parts = name.replaceAll(/\.zip(?=[/\\])/gi, '').split(/[/\\]/);
  const last = parts.pop()!;
  return tailsOf(`${folderKey(parts.join(sep))}/${mediaKind(last) ? withoutExtension(last) : last}`);
}

/** Indexes items by the suffixes of their paths. */
class PathIndex<Item extends Target> {
  private readonly byEnding = new Map<string, Item[]>();

  add(path: string, name: string, make: (depth: number) => Item): Item {
    const item = make(endings(name).length);
    // The dataset's own folder counts too.
    for (const ending of endings(path).slice(-item.depth - 1)) append(this.byEnding, ending, item);
    return item;
  }

  /** `name` is what the result calls it, and `path` the same with the folders around it. */
  find(name: string, path: string): Outcome<Item & { agreement: number }> {
    const all = endings(path);
    const longest = all.findIndex((ending) => this.byEnding.has(ending));
    if (longest < 0) return undefined;
    const agreement = all.length - longest;
    const candidates = this.byEnding.get(all[longest]!)!;
    // One name must hold the other whole: `s2/1` is not `s1/1`.
    const whole = agreement >= endings(name).length;
    if (candidates.length > MAX_NAMESAKES) return whole ? 'ambiguous' : undefined;
    const fitting = candidates.filter(({ depth }) => whole || agreement >= depth);
    const exact = fitting.filter((item) => extensionOf(item.path) === extensionOf(name));
    const [item, rival] = exact.length > 0 ? exact : fitting;
    return rival ? 'ambiguous' : item && { ...item, agreement };
  }
}

/** More files of one stem than this cannot be told apart by their extensions, and searching them would be slow. */
const MAX_NAMESAKES = 16;

/** Finds the frame that a result is about, by names alone. */
export class FrameFinder {
  private readonly stills = new PathIndex<Target & { frameId: number }>();
  private readonly videos = new PathIndex<Target & { frameIds: number[] }>();
  private readonly folders = new PathIndex<Target>();
  private readonly videoFrames = new Map<string, number[]>();
  /** Each folder's images on the disk, listed when a result first counts through them. */
  private readonly listings = new Map<string, string[] | undefined>();
  private readonly frameOffset: number;

  constructor(frameOffset = 0) {
    this.frameOffset = frameOffset;
  }

  add({ id, name, media: { path, frame, entry } }: Frame): void {
    if (frame !== undefined) {
      if (!this.videoFrames.has(path)) {
        this.videoFrames.set(
          path,
          this.videos.add(path, name, (depth) => ({ path, depth, frameIds: [] })).frameIds,
        );
      }
      this.videoFrames.get(path)![frame] = id!;
      return;
    }
    const member = entry === undefined ? '' : `/${entry}`;
    this.stills.add(path + member, name + member, (depth) => ({ path, depth, frameId: id! }));
    const folder = dirname(path);
    if (member || this.listings.has(folder)) return;
    this.listings.set(folder, undefined);
    this.folders.add(folder, posix.dirname(name), (depth) => ({ path: folder, depth: Math.max(1, depth) }));
  }

  /** Throws if the result counts through a folder in an order that it does not state. */
  find(result: Result): Outcome<Match> {
    const { file, name, alias, sidecar, shift = 0 } = result;
    if (sidecar) return this.bySidecar(name, withoutExtension(file), shift);
    return (name ? this.byName(name, result) : undefined) ?? (alias ? this.byName(alias, result) : undefined);
  }

  private byName(name: string, { file, labels: { frame, entry, author } }: Result): Outcome<Match> {
    const picture = withEntry(name, entry);
    const path = join(dirname(file), picture);
    if (frame === undefined) return this.stills.find(picture, path);
    if (mediaKind(picture) === 'image') return this.stills.find(picture, path);
    const number = frame + this.frameOffset;
    return (
      this.inVideo(picture, path, number) ??
      (mediaKind(picture)
        ? undefined
        : (this.inFolder(picture, path, number, author === OPENFACE) ?? this.stills.find(picture, path)))
    );
  }

  /** Matches `a.pts`, `a_1.pts` for further faces, and `clip/000001.pts` for a video's first frame. */
  private bySidecar(name: string, path: string, shift: number): Outcome<Match> {
    const shifted = (text: string): string =>
      text.replace(/\d+$/, (digits) =>
        this.frameOffset ? String(Number(digits) + this.frameOffset).padStart(digits.length, '0') : digits,
      );
    const firstFace = (text: string): string => text.replace(/_\d{1,3}$/, '');
    const frame = frameOfLabel(`${basename(path)}.pts`);
    return (
      this.stills.find(shifted(name), shifted(path)) ??
      this.stills.find(shifted(firstFace(name)), shifted(firstFace(path))) ??
      (frame === undefined
        ? undefined
        : this.inVideo(posix.dirname(name), dirname(path), frame + shift + this.frameOffset))
    );
  }

  private inVideo(name: string, path: string, frame: number): Outcome<Match> {
    const video = this.videos.find(name, path);
    if (typeof video !== 'object') return video;
    const frameId = video.frameIds[frame];
    return frameId === undefined ? undefined : { ...video, frameId };
  }

  /** OpenFace numbers the images of a folder, broken ones too, so they are counted on the disk. */
  private inFolder(name: string, path: string, frame: number, byOpenFace: boolean): Outcome<Match> {
    const folder = this.folders.find(name, path);
    if (typeof folder !== 'object') return folder;
    const images = this.listings.get(folder.path) ?? countedImages(folder.path, byOpenFace);
    this.listings.set(folder.path, images);
    const image = images[frame] && join(folder.path, images[frame]);
    const still = image ? this.stills.find(image, image) : undefined;
    return typeof still === 'object' && still.path !== image ? undefined : still;
  }
}
