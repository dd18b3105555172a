import type { Frame, Skipped } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';

/** One folder's listing, in natural order, without clutter such as `._a.jpg`. */
export interface Folder {
  /** The path is absolute. */
  path: string;
  files: string[];
  folders: string[];
}

/** The scanner adds `name`, since only it knows the root. */
export type FoundFrame = Omit<Frame, 'id' | 'name' | 'subject'> & { subject?: string | null };

export type Finding = { frame: FoundFrame } | { skipped: Skipped };

/** A layout also names each label file that it reads, so that the others can be listed. */
export type LayoutFinding = Finding | { used: string };

/** Finds a sequence's label files, wherever they lie in the scan, the nearest first. */
export type LabelFinder = (sequence: string) => string[];

/** A database's way of arranging its files. The first to recognise a folder reads its files, not its subfolders. */
export interface Layout {
  name: string;
  /** Matches the path of a label file, and captures the `sequence` of the frames that it labels, if its name says. */
  labelFile?: RegExp;
  /** Matches the names of the files beside its pictures that belong to them, such as meshes. */
  companionFile?: RegExp;
  /** This is asked of every folder in a scan, so it must be quick. */
  recognises(folder: Folder): boolean;
  /**
   * Yields frames in their natural order. A bad file is yielded as skipped, never thrown. Each scan has
   * one `options` object of its own, so caches may be keyed on it.
   */
  read(
    folder: Folder,
    options: ScanOptions,
    findLabels: LabelFinder,
  ): Iterable<LayoutFinding> | AsyncIterable<LayoutFinding>;
}
