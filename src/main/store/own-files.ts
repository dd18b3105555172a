/** Pictures that live in the library's folder: dropped copies, recordings and renderings. */
import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { libraryFilesIn, removeLibraryFile, removeLibraryFiles } from '../../files/library-files.ts';
import { clearStagingOf } from '../../files/output-file.ts';
import { statOf } from '../../files/paths.ts';
import { clearStaging } from '../../files/staging.ts';
import type { Connection } from './connection.ts';
import { backupsDir, droppedDir, modelsDir, recordingsDir, renderedDir } from './paths.ts';

/** An unfinished upload that is older than this has been abandoned. */
const UPLOAD_MS = 24 * 3_600_000;
const OWN_DIRS = [droppedDir, recordingsDir, renderedDir];
/** The library names its folders by a UUID, or by a job's id and time. Any other folder there belongs to the lab. */
const OWN_NAME = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d+-\d{13})$/;

/**
 * Where a dataset's root is in this library, if it is one of the library's own. It may have been stored while the
 * library had another path, even on another system. No two libraries give such a folder the same name.
 */
export function ownRoot(libraryDir: string, root: string): string | undefined {
  const kinds = OWN_DIRS.map((dir) => basename(dir(libraryDir)));
  const parts = root.split(/[\\/]/);
  return parts
    .flatMap((part, at) =>
      kinds.includes(part) && OWN_NAME.test(parts[at + 1] ?? '')
        ? resolve(libraryDir, ...parts.slice(at))
        : [],
    )
    .find((folder) => existsSync(folder));
}

/** Deletes what killed processes were writing, and what a closed tab was uploading. */
export function clearTemporaryFiles(libraryDir: string): void {
  for (const folder of [libraryDir, modelsDir(libraryDir), renderedDir(libraryDir)]) clearStaging(folder);
  const uploads = libraryFilesIn(libraryDir, droppedDir(libraryDir), 'upload').filter(
    (folder) => Date.now() - (statOf(folder)?.mtimeMs ?? Infinity) > UPLOAD_MS,
  );
  for (const path of [...uploads, ...libraryFilesIn(libraryDir, backupsDir(libraryDir), 'unfinished')]) {
    try {
      removeLibraryFile(libraryDir, path);
    } catch {
      // It is another user's, and must not keep the library from opening.
    }
  }
}

/** Deletes the partial exports of jobs that never ended, wherever they were being written. */
export function clearUnfinishedOutputs(library: Connection): void {
  const outs = `SELECT request ->> '$.out' FROM jobs WHERE state = 'running' AND json_type(request, '$.out') = 'text'`;
  for (const out of library.values<string>(outs)) clearStagingOf(out);
}

export function rootsIn(database: Connection): string[] {
  return database.values('SELECT root FROM datasets');
}

/** There is one folder for each upload, recording and rendering, finished or not. */
export function ownFolders(libraryDir: string): string[] {
  const uploads = libraryFilesIn(libraryDir, droppedDir(libraryDir), 'upload');
  return [
    ...OWN_DIRS.flatMap((dir) => libraryFilesIn(libraryDir, dir(libraryDir), 'picture')),
    ...uploads,
  ].filter((path) => statOf(path)?.isDirectory());
}

/** Pictures must never fill the disk that labels are saved on. */
const RESERVE_BYTES = 500e6;

export async function hasDiskSpace(folder: string, bytes: number): Promise<boolean> {
  const { bavail, bsize } = await statfs(folder);
  return bytes <= bavail * bsize - RESERVE_BYTES;
}

export function removeFromFolder(libraryDir: string, folder: string, names: Iterable<string>): Promise<void> {
  const paths = Array.from(names, (name) => join(folder, name));
  return removeLibraryFiles(libraryDir, paths);
}
