import { join, posix } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Face, Provenance } from '../../core/records/frame.ts';
import { schemeIdForCount } from '../../core/shapes/schemes.ts';
import { pointCount } from '../../core/shapes/shape.ts';
import { statOf } from '../folder.ts';
import { MANIFEST_COLUMNS, MANIFEST_NAME, manifestCells, readManifestRows } from '../labels/manifest.ts';
import { Spool } from '../spool.ts';
import { formatRow } from '../table.ts';
import { reasonOf } from '../text.ts';
import type { FolderTarget } from './exporter.ts';

/** Gathers the manifest of each folder that `.pts` files are written to. */
export class Manifests implements Disposable {
  private readonly rows = new Spool<string>();

  /** `name` is the file's path in the output. It gets a row if there is anything to say that the file does not. */
  add(name: string, face: Face, provenance: Provenance): void {
    const { scheme, points } = face.landmarks!;
    if (!provenance.status && !provenance.author && scheme === schemeIdForCount(pointCount(points))) return;
    this.rows.file(posix.dirname(name), formatRow(manifestCells(posix.basename(name), face, provenance)));
  }

  /** Files of an earlier output that stay in a folder keep their rows. */
  write(target: FolderTarget): void {
    for (const folder of this.rows.keys()) {
      const table = [formatRow(MANIFEST_COLUMNS), ...earlierRows(target, folder), ...this.rows.under(folder)];
      target.add(posix.join(folder, MANIFEST_NAME), table, target.folder);
    }
  }

  [Symbol.dispose](): void {
    this.rows[Symbol.dispose]();
  }
}

function earlierRows(target: FolderTarget, folder: string): string[] {
  const path = join(target.folder, folder, MANIFEST_NAME);
  try {
    const rows = statOf(path) ? [...readManifestRows(path)] : [];
    return rows.filter(([name = '']) => target.keeps(posix.join(folder, name))).map(formatRow);
  } catch (error) {
    throw new InputError(`${path}: ${reasonOf(error)}`);
  }
}
