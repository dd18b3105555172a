import { join } from 'node:path';
import envPaths from 'env-paths';

export function defaultLibraryDir(): string {
  return join(envPaths('lineament', { suffix: '' }).data, 'library');
}

export function databaseFile(libraryDir: string): string {
  return join(libraryDir, 'library.sqlite');
}

export function backupsDir(libraryDir: string): string {
  return join(libraryDir, 'backups');
}
