/** Tracks the sources that a job must not change: its own inputs, and the datasets of the open libraries. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { basename, dirname, join, resolve } from 'node:path';
import type { Source } from '../core/records/source.ts';
import { foldersAbove, isSameFile, isWithin, realPath, statOf } from './paths.ts';

export interface Writer {
  /** The command's name, such as "export". Only the writer that made a folder's files may replace them. */
  name: string;
  sources: Source[];
}

const writers = new AsyncLocalStorage<Writer>();
const openLibraries = new Set<() => Source[]>();

/** Every output that `work` writes is checked against the writer's sources. */
export function asWriter<T>(writer: Writer, work: () => T): T {
  return writers.run(writer, work);
}

export function currentWriter(): Writer {
  return writers.getStore() ?? { name: 'output', sources: librarySources() };
}

/** Returns the function to call when the library closes. */
export function attachSources(list: () => Source[]): () => void {
  openLibraries.add(list);
  return () => void openLibraries.delete(list);
}

export function librarySources(): Source[] {
  return [...openLibraries].flatMap((list) => list());
}

const INPUT_KEYS = new Set(['path', 'paths', 'boxes']);

/** Finds the input files and folders that a job's parameters name, at any depth. */
export function inputsOf(params: unknown, key = ''): Source[] {
  if (typeof params === 'string') return INPUT_KEYS.has(key) ? [{ path: resolve(params) }] : [];
  if (key === 'out' || typeof params !== 'object' || params === null || ArrayBuffer.isView(params)) return [];
  if (Array.isArray(params)) return params.flatMap((item) => inputsOf(item, key));
  return Object.entries(params).flatMap(([name, value]) => inputsOf(value, name));
}

/** Protects further inputs, which a job learns of as it runs. */
export function protectInputs(params: unknown): void {
  writers.getStore()?.sources.push(...inputsOf(params));
}

function stemOf(path: string): string {
  return basename(path).replace(/\.[^.]*$/, '');
}

/** A picture's or a video's labels lie beside it under its name, or in the file that CVAT writes. */
function mayLabel(path: string, media: string): boolean {
  const named = [stemOf(media), basename(media), 'annotations'].includes(stemOf(path));
  return named && dirname(path) === dirname(media);
}

/** Finds the sources that hold a path, by whichever links and letter case either is spelt. */
export class SourceFinder {
  private readonly sources: (Source & { real: string; isFolder: boolean })[];
  private readonly realFolders = new Map<string, string[]>();

  constructor(sources: readonly Source[]) {
    this.sources = sources.map((source) => ({
      ...source,
      real: realPath(source.path),
      isFolder: statOf(source.path)?.isDirectory() ?? false,
    }));
  }

  /** Finds the source that is this very file. */
  named(path: string): Source | undefined {
    return this.sources.find((source) => !source.isFolder && isSameFile(source.path, path));
  }

  /** Lists the sources whose scan may read the path. */
  around(path: string): Source[] {
    const folder = dirname(path);
    // A linked folder inside a source is read as a part of it.
    const folders = this.realFolders.get(folder) ?? foldersAbove(path).map(realPath);
    this.realFolders.set(folder, folders);
    return this.sources.filter(({ real, isFolder, path: given }) =>
      isFolder
        ? folders.some((above) => isWithin(real, above))
        : mayLabel(join(folders[0]!, basename(path)), real) || mayLabel(path, given),
    );
  }
}
