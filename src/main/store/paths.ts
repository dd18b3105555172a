import { join } from 'node:path';
import envPaths from 'env-paths';
import { DATABASE_NAME } from '../../files/library-names.ts';

export function defaultLibraryDir(): string {
  return join(envPaths('lineament', { suffix: '' }).data, 'library');
}

export function databaseFile(libraryDir: string): string {
  return join(libraryDir, DATABASE_NAME);
}

export function backupsDir(libraryDir: string): string {
  return join(libraryDir, 'backups');
}

export function modelsDir(libraryDir: string): string {
  return join(libraryDir, 'models');
}

/** One copy of each model file that a backup lists. */
export function backedUpModelsDir(libraryDir: string): string {
  return join(libraryDir, 'backups', 'models');
}

/** The ids of removed subjects and their frames, outside the database so that a restore cannot forget them. */
export function removalsDir(libraryDir: string): string {
  return join(libraryDir, 'removals');
}

/** The library's own copies of the files that were dropped into a browser. */
export function droppedDir(libraryDir: string): string {
  return join(libraryDir, 'dropped');
}

/** Pictures rendered from meshes, unless the user chose another place. */
export function renderedDir(libraryDir: string): string {
  return join(libraryDir, 'rendered');
}

/** One folder of pictures for each recording from the camera. */
export function recordingsDir(libraryDir: string): string {
  return join(libraryDir, 'recordings');
}

export function thumbnailsDir(libraryDir: string): string {
  return join(libraryDir, 'thumbnails');
}
