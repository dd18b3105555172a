import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { writeSettingsFile } from '../../files/settings-file.ts';
import { databaseFile } from '../store/paths.ts';

const KEPT = 10;

export function isLibrary(dir: string): boolean {
  return existsSync(databaseFile(dir));
}

function remembered(file: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    // An unreadable list must not keep the window from opening.
    return [];
  }
}

/** Newest first. A library on a disk that is unplugged is left out, but not forgotten. */
export function recentLibraries(file: string): string[] {
  return remembered(file).filter(isLibrary);
}

export function rememberLibrary(file: string, dir: string): void {
  writeSettingsFile(file, JSON.stringify([...new Set([dir, ...remembered(file)])].slice(0, KEPT)));
}
