import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Media, Skipped } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { statOf } from '../../files/paths.ts';
import { findBelow } from '../databases/nearby-folders.ts';
import { extensionOf, foldName, sortNaturally, withoutExtension } from '../folder.ts';
import { listZip, readZipMember } from '../media/zip.ts';
import { namingFolders } from '../scanner/folder-roles.ts';
import { walk } from '../scanner/walk.ts';
import { reasonOf, readText } from '../text.ts';

export interface MeshFile extends Media {
  subject: string;
  /** The name is unique among the subject's meshes, in any letter case. */
  name: string;
  /** The name of a BP4D clip, such as `F001_T1`. */
  clip?: string;
}

const BU_3DFE = /^(([FM]\d{4})_[A-Z]{2}\d\d[A-Z]{2})_F3D$/i;
/** BU-3DFE's uncropped copy of a scan. */
const UNCROPPED = /_RAW(\.wrl)$/i;
const BP4D_CLIP = /(?:^|\/)([FM]\d{3})\/(T\d+)\/[^/]+$/i;
const BP4D_ARCHIVE = /^[FM]\d{3}\.zip$/i;

function isMesh(name: string): boolean {
  return ['obj', 'wrl'].includes(extensionOf(name));
}

function identify(root: string, media: Media): MeshFile {
  const path = media.entry
    ? join(withoutExtension(media.path), ...media.entry.split('/').slice(-2))
    : media.path;
  const stem = withoutExtension(basename(path));
  const scan = BU_3DFE.exec(stem);
  if (scan) return { ...media, subject: scan[2]!.toUpperCase(), name: scan[1]! };
  const [, person, task] = BP4D_CLIP.exec(path.replaceAll(sep, posix.sep)) ?? [];
  if (person) {
    const clip = `${person}_${task}`.toUpperCase();
    return {
      ...media,
      subject: person.toUpperCase(),
      clip,
      name: stem.startsWith(clip) ? stem : `${clip}_${stem}`,
    };
  }
  const [subject = stem, ...folders] = namingFolders(relative(root, path).split(sep).slice(0, -1));
  return { ...media, subject, name: [...folders, stem].join('_') };
}

/** Finds the meshes in a folder and all below it, in natural order, or the one mesh that `input` is. */
export async function findMeshes(
  input: string,
  signal: AbortSignal,
): Promise<{ meshes: MeshFile[]; skipped: Skipped[] }> {
  const path = resolve(input);
  const stat = statOf(path);
  if (!stat) throw new InputError(`${input}: There is no such file or folder.`);
  const root = stat.isDirectory() ? path : dirname(path);
  const meshes: MeshFile[] = [];
  const skipped: Skipped[] = [];
  const taken = new Set<string>();
  const add = (media: Media): void => {
    const mesh = identify(root, media);
    const key = (name: string): string => foldName(`${mesh.subject}/${name}`);
    let { name } = mesh;
    for (let copy = 2; taken.has(key(name)); copy++) name = `${mesh.name}-${copy}`;
    taken.add(key(name));
    meshes.push({ ...mesh, name });
  };
  const addFile = async (file: string): Promise<void> => {
    if (isMesh(file)) add({ path: file });
    if (!BP4D_ARCHIVE.test(basename(file))) return;
    try {
      for (const entry of sortNaturally(await listZip(file)).filter(isMesh)) add({ path: file, entry });
    } catch (error) {
      skipped.push({ file, reason: reasonOf(error, file) });
    }
  };

  if (stat.isFile()) await addFile(path);
  for await (const visit of stat.isDirectory() ? walk(path) : []) {
    signal.throwIfAborted();
    if ('skipped' in visit) {
      skipped.push(visit.skipped);
      continue;
    }
    const { files, folders } = visit.folder;
    const isCopy = (name: string): boolean =>
      UNCROPPED.test(name)
        ? files.includes(name.replace(UNCROPPED, '_F3D$1'))
        : BP4D_ARCHIVE.test(name) && folders.includes(withoutExtension(name));
    for (const name of files) if (!isCopy(name)) await addFile(join(visit.folder.path, name));
  }
  return { meshes, skipped };
}

/**
 * Finds a file that a mesh names, beside it on disk or in its archive. Names are often written on another machine, so
 * letter case is ignored, and a path that leads nowhere is tried without its folders.
 */
export async function findCompanion(
  { path, entry }: Media,
  name: string,
  scan: ScanOptions,
): Promise<Media | undefined> {
  const parts = name.split(/[/\\]/).filter((part) => part && part !== '.');
  if (entry !== undefined) {
    const wanted = foldName(posix.join(posix.dirname(entry), parts.at(-1) ?? ''));
    const member = (await listZip(path)).find(
      (each) => each.length === wanted.length && foldName(each) === wanted,
    );
    return member === undefined ? undefined : { path, entry: member };
  }
  const folder = dirname(path);
  const found = [
    join(folder, ...parts),
    findBelow(folder, parts, scan),
    findBelow(folder, parts.slice(-1), scan),
  ].find((file) => file && statOf(file)?.isFile());
  return found ? { path: found } : undefined;
}

export async function textOf({ path, entry }: Media, maxBytes?: number): Promise<string> {
  return entry === undefined
    ? readText(path, maxBytes)
    : new TextDecoder().decode(await readZipMember(path, entry));
}
