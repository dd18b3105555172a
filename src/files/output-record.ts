import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entryAt, foldersAbove, isWithin, statOf, nameFrom } from './paths.ts';

export const RECORD_NAME = '.written-by-lineament';
const HEADING = '# The files that Lineament wrote in this folder. It replaces and deletes no others.\n';
const chunk = Buffer.allocUnsafeSlow(256 * 1024);

export interface WrittenFile {
  /** The path relative to the folder, with `/` between its parts. */
  name: string;
  digest: string;
  /** The command that wrote the file, such as "export". */
  writer: string;
}

export function digestOf(path: string): string {
  const digest = createHash('sha256');
  const descriptor = openSync(path, 'r');
  try {
    for (let length; (length = readSync(descriptor, chunk));) digest.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return digest.digest('base64url').slice(0, 22);
}

export function recordLine({ name, digest, writer }: WrittenFile): string {
  return `${JSON.stringify([name, digest, writer])}\n`;
}

/** The lines are sorted, so that equal outputs have equal records. */
export function recordText(files: readonly WrittenFile[]): string {
  return HEADING + files.map(recordLine).sort().join('');
}

function parsed(line: string): WrittenFile[] {
  try {
    const [name, digest, writer] = JSON.parse(line) as unknown[];
    return [{ name: String(name), digest: String(digest), writer: String(writer) }];
  } catch {
    // This is the heading, or a line that was cut short. The file of such a line counts as the user's.
    return [];
  }
}

/** Records what Lineament has written in a folder. A name has two entries while its file is being replaced. */
export class OutputRecord {
  readonly files: WrittenFile[];
  private readonly folder: string;
  private readonly byName: Map<string, WrittenFile[]>;
  private readonly others = new Map<string, OutputRecord>();

  /** `unrecorded` lists the files of an output that was written without a record, as version 0.1.0 did. */
  constructor(folder: string, unrecorded: () => WrittenFile[] = () => []) {
    const path = join(folder, RECORD_NAME);
    const listed = statOf(path)?.isFile()
      ? readFileSync(path, 'utf8').split('\n').flatMap(parsed)
      : unrecorded();
    this.folder = folder;
    this.files = listed.filter(({ name }) => isWithin(folder, resolve(folder, name)));
    this.byName = Map.groupBy(this.files, ({ name }) => name);
  }

  lists(name: string): boolean {
    return this.entriesOf(name).length > 0;
  }

  /** Returns the entry of a file that is still as Lineament wrote it. A file that was edited is the user's. */
  unchanged(name: string): WrittenFile | undefined {
    const entries = this.entriesOf(name);
    const path = join(this.folder, name);
    if (entries.length === 0 || !entryAt(path)?.isFile()) return undefined;
    const digest = digestOf(path);
    return entries.findLast((entry) => entry.digest === digest);
  }

  /** Whether the file is a part of the output to this very folder. */
  owns(name: string): boolean {
    return this.byName.has(name);
  }

  /** An output to a folder above or below this one may have written the file too. */
  private entriesOf(name: string): WrittenFile[] {
    const path = join(this.folder, name);
    return foldersAbove(path).flatMap((folder) => {
      const record = folder === this.folder ? this : (this.others.get(folder) ?? new OutputRecord(folder));
      this.others.set(folder, record);
      return record.files.length > 0 ? (record.byName.get(nameFrom(folder, path)) ?? []) : [];
    });
  }
}
