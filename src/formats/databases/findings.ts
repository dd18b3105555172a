import { join, relative, sep } from 'node:path';
import type { Face } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { reasonOf } from '../text.ts';
import type { LayoutFinding, Folder } from './layout.ts';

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

/** Metadata names other files from the image's folder, which stays true when the database is moved. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
