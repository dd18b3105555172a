import { join } from 'node:path';
import type { Frame, Skipped, Face } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import type { Folder } from '../folder.ts';
import { reasonOf } from '../text.ts';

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

export function skip(file: string, reason: string): LayoutFinding {
  return { skipped: { file, reason } };
}

/** Reads `file` if there is one. A fault is added to `findings`, and the frames go on without what it held. */
export function attempt<T>(
  file: string | undefined,
  findings: LayoutFinding[],
  read: (file: string) => T,
): T | undefined {
  if (file === undefined) return undefined;
  findings.push({ used: file });
  try {
    return read(file);
  } catch (error) {
    findings.push(skip(file, reasonOf(error)));
    return undefined;
  }
}

export async function attemptAsync<T>(
  file: string | undefined,
  findings: LayoutFinding[],
  read: (file: string) => Promise<T>,
): Promise<T | undefined> {
  if (file === undefined) return undefined;
  findings.push({ used: file });
  try {
    return await read(file);
  } catch (error) {
    findings.push(skip(file, reasonOf(error, file)));
    return undefined;
  }
}

/** None of these databases states its pixel origin; their points are taken as 0-based unless the user says. */
export function faceOf(scheme: string, points: Shape, { origin = 0 }: ScanOptions): Face {
  return { landmarks: { scheme, points: points.map((value) => value - origin) } };
}

export function isImageNamed(name: string, pattern: RegExp): boolean {
  return pattern.test(name) && mediaKind(name) === 'image';
}

/** Pictures that are not the database's own are still listed, without labels. */
export function unusedFiles({ path, files }: Folder, own: RegExp): LayoutFinding[] {
  return files.flatMap((name) => {
    const kind = mediaKind(name);
    if (kind === 'video')
      return skip(join(path, name), "It lies among a database's images. Import it by itself.");
    return kind && !own.test(name) ? { frame: { media: { path: join(path, name) }, faces: [] } } : [];
  });
}
