/** Jobs write through `src/files`. This adds a way to list the files of an output folder that has no record. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as folders from '../files/output-folder.ts';
import { digestOf, type WrittenFile } from '../files/output-record.ts';
import { statOf } from '../files/paths.ts';
import { openTable } from '../formats/table.ts';

function column(name: string): (path: string) => string[] {
  return (path) => {
    const { header, rows } = openTable(path, [name]);
    return Array.from(rows, (row) => row.text(header.require(name)));
  };
}

function reportFiles(path: string): string[] {
  const [, names] = /<meta name="lineament-files" content="([^"]+)">/.exec(readFileSync(path, 'utf8')) ?? [];
  return names?.split(' ').map(decodeURIComponent) ?? [];
}

/** Version 0.1.0 kept no record, but these outputs of it list their own files. */
const LISTINGS = [
  { writer: 'export', index: 'lineament-index.csv', read: column('label_file') },
  { writer: 'crops', index: 'crops.csv', read: column('crop') },
  { writer: 'report', index: 'report.html', read: reportFiles },
];
/** A file that is newer than its listing by more than this was edited. */
const WRITING_MS = 2000;

function listedFiles(folder: string): WrittenFile[] {
  return LISTINGS.flatMap(({ writer, index, read }) => {
    const listing = statOf(join(folder, index));
    if (!listing?.isFile()) return [];
    let names: string[];
    try {
      names = read(join(folder, index));
    } catch {
      // It is the user's own file of that name.
      return [];
    }
    return (names.length > 0 ? [index, ...names] : []).flatMap((name) => {
      const file = statOf(join(folder, name));
      if (!file?.isFile()) return [];
      const edited = file.mtimeMs > listing.mtimeMs + WRITING_MS;
      return [{ name, writer, digest: edited ? '' : digestOf(join(folder, name)) }];
    });
  });
}

export const writeWholeFolder: typeof folders.writeWholeFolder = (path, options, fill) =>
  folders.writeWholeFolder(path, { ...options, unrecorded: listedFiles }, fill);
