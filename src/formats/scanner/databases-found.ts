import { join } from 'node:path';
import type { Skipped } from '../../core/records/frame.ts';
import { databaseLayouts } from '../databases/index.ts';
import type { Finding, Folder, Layout } from '../layouts/layout.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { datasetIdentity, type Identity } from './identity.ts';
import { append } from './paths.ts';

/** Every database names its subjects so: `01`, `007`, `S900`, `F0001`. */
const LIKE_A_DATABASE_ID = /^[a-z]?\d{2,4}$/i;

/** The databases in one scan: whether their subjects could be confused, and which labels found no image. */
export class DatabasesFound {
  /** The databases, and '' for a lab's own folders whose subjects are named like theirs. */
  private readonly namers = new Set<string>();
  /** By sequence, the label files that nothing has used or reported yet. */
  private readonly waiting = new Map<string, string[]>();
  private readonly pictured = new Set<string>();
  private readonly reported = new Set<string>();
  private readonly ownIdentity: (path: string) => Identity;

  /** `ownIdentity` is what a picture gets if it is of no database. */
  constructor(ownIdentity: (path: string) => Identity) {
    this.ownIdentity = ownIdentity;
  }

  survey({ path, files }: Folder, layout: Layout | undefined): void {
    if (layout) this.namers.add(layout.name);
    for (const name of files) {
      if (!mediaKind(name)) this.noteLabel(join(path, name));
      else if (!layout) this.notePicture(join(path, name));
    }
  }

  /** Databases number their people alike, so where there are several each id gets its database's name. */
  subjectOf(database: string, id: string | undefined): string | undefined {
    return id !== undefined && this.namers.size > 1 ? `${database} ${id}` : id;
  }

  /** Takes each finding of a layout. */
  see(finding: Finding): void {
    if ('skipped' in finding) return void this.reported.add(finding.skipped.file);
    const { sequence = '', faces } = finding.frame;
    if (faces.length > 0) this.waiting.delete(sequence);
    else if (this.waiting.has(sequence)) this.pictured.add(sequence);
  }

  unusedLabels(): Skipped[] {
    return [...this.waiting].flatMap(([sequence, files]) => {
      const reason = this.pictured.has(sequence)
        ? `The images of ${sequence} did not take it. Put it where the database keeps its labels.`
        : `There is no image of ${sequence}.`;
      return files.filter((file) => !this.reported.has(file)).map((file) => ({ file, reason }));
    });
  }

  private noteLabel(path: string): void {
    for (const { landmarkFile } of databaseLayouts) {
      const sequence = landmarkFile?.exec(path)?.[1];
      if (sequence) return append(this.waiting, sequence.toUpperCase(), path);
    }
  }

  private notePicture(path: string): void {
    const dataset = datasetIdentity(path);
    if (dataset?.subject !== undefined) this.namers.add(dataset.layout);
    else if (!this.namers.has('') && LIKE_A_DATABASE_ID.test(this.ownIdentity(path).subject ?? '')) {
      this.namers.add('');
    }
  }
}
