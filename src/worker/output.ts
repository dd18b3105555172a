import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Skipped } from '../core/records/frame.ts';
import { statOf } from '../formats/folder.ts';
import { reasonOf } from '../formats/text.ts';

const FLUSH_CHARACTERS = 256 * 1024;

export interface OutputOptions {
  overwrite?: boolean;
}

export interface OutputFile {
  write(content: string | Uint8Array): void;
}

export interface OutputFolder {
  /** Whether `name` was already added. */
  has(name: string): boolean;
  /**
   * `name` is relative, with `/` between its parts. If another frame took it, or it leads out of the
   * folder, nothing is written and the answer says so of `source`.
   */
  add(name: string, content: string | Uint8Array | Iterable<string>, source: string): Skipped | undefined;
}

function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot write ${path}. ${reasonOf(error)}`);
  }
}

function checkFree(path: string, { overwrite }: OutputOptions): void {
  const existing = statOf(path);
  if (!existing) return;
  if (!existing.isFile()) throw new InputError(`Cannot write ${path}. It exists and is not a file.`);
  if (!overwrite)
    throw new InputError(`${path} already exists. Choose another place, or ask to overwrite it.`);
}

function nearestFolder(path: string): string {
  return statOf(path) || dirname(path) === path ? path : nearestFolder(dirname(path));
}

/** The folder is hidden, so a scan ignores it if the process is killed before it is removed. */
async function withStaging<T>(
  near: string,
  target: string,
  work: (staging: string) => Promise<T>,
): Promise<T> {
  const staging = join(nearestFolder(near), `.lineament-${randomBytes(6).toString('hex')}`);
  writing(target, () => fs.mkdirSync(staging));
  try {
    return await work(staging);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** Streams one file. It appears, whole, only if `fill` succeeds. */
export async function writeWholeFile<T>(
  path: string,
  options: OutputOptions,
  fill: (file: OutputFile) => Promise<T>,
): Promise<T> {
  const target = resolve(path);
  checkFree(target, options);
  return withStaging(dirname(target), target, async (staging) => {
    const staged = join(staging, 'output');
    const descriptor = writing(target, () => fs.openSync(staged, 'wx'));
    const put = (content: string | Uint8Array): void =>
      writing(target, () => fs.writeFileSync(descriptor, content));
    let pending = '';
    const write = (content: string | Uint8Array): void => {
      if (typeof content === 'string' && (pending += content).length < FLUSH_CHARACTERS) return;
      put(pending);
      pending = '';
      if (typeof content !== 'string') put(content);
    };
    let result: T;
    try {
      result = await fill({ write });
      put(pending);
      writing(target, () => fs.fsyncSync(descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
    checkFree(target, options);
    writing(target, () => {
      fs.mkdirSync(dirname(target), { recursive: true });
      fs.renameSync(staged, target);
    });
    return result;
  });
}

/** Moves what `from` holds into `to`. Replaced files wait in `spare`, so that a failure can be undone. */
function merge(from: string, to: string, spare: string, options: OutputOptions): void {
  const moves: [string, string][] = [];
  const move = (source: string, target: string): void => {
    fs.renameSync(source, target);
    moves.push([source, target]);
  };
  const place = (source: string, target: string): void => {
    if (!statOf(target)) return move(source, target);
    if (statOf(source)?.isDirectory()) {
      for (const name of fs.readdirSync(source)) place(join(source, name), join(target, name));
      return;
    }
    checkFree(target, options);
    move(target, join(spare, `replaced-${moves.length}`));
    move(source, target);
  };
  try {
    fs.mkdirSync(dirname(to), { recursive: true });
    place(from, to);
  } catch (error) {
    for (const [source, target] of moves.reverse()) fs.renameSync(target, source);
    throw error;
  }
}

/** Adds files to a folder, new or not. They appear, all of them, only if `fill` succeeds. */
export async function writeWholeFolder<T>(
  path: string,
  options: OutputOptions,
  fill: (folder: OutputFolder) => Promise<T>,
): Promise<T> {
  const target = resolve(path);
  if (statOf(target)?.isDirectory() === false) throw new InputError(`${target} is a file, not a folder.`);
  return withStaging(target, target, async (staging) => {
    const staged = join(staging, 'output');
    let lastFolder = staged;
    writing(target, () => fs.mkdirSync(staged));
    const has = (name: string): boolean => statOf(join(staged, name)) !== undefined;
    const add: OutputFolder['add'] = (name, content, source) => {
      const file = join(staged, name);
      if (!file.startsWith(staged + sep)) return { file: source, reason: `${name} is outside ${target}.` };
      if (has(name)) return { file: source, reason: `Another frame was already written as ${name}.` };
      checkFree(join(target, name), options);
      writing(join(target, name), () => {
        if (dirname(file) !== lastFolder) fs.mkdirSync((lastFolder = dirname(file)), { recursive: true });
        const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
        const descriptor = fs.openSync(file, 'w');
        try {
          for (const piece of pieces) fs.writeFileSync(descriptor, piece);
        } finally {
          fs.closeSync(descriptor);
        }
      });
      return undefined;
    };
    const result = await fill({ has, add });
    writing(target, () => merge(staged, target, staging, options));
    return result;
  });
}
