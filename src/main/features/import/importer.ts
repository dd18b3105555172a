import { isAbsolute, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ScannedFrame, ScanRow } from '../../../contracts/import.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { hasPlacedPoints } from '../../../core/editing/approval.ts';
import { InputError } from '../../../core/errors.ts';
import type { Face, Metadata, Skipped } from '../../../core/records/frame.ts';
import { mediaKind } from '../../../core/records/media-kind.ts';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import { nameFrom } from '../../../files/paths.ts';
import { findDataset, optionsOf, setTerms } from '../../store/datasets.ts';
import { nextPosition, type FrameRow } from '../../store/frames.ts';
import type { LabelRow } from '../../store/label-row.ts';
import { addVersion, clearChanged, currentLabel, makeCurrent, restoreLabel } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { packFaces, unpackFaces } from '../../store/stored-faces.ts';
import { subjectFor } from '../../store/subjects.ts';
import { recordingRoot } from '../live/recordings.ts';
import { recordFileState } from '../sources/sources.ts';

const SCANNED = 1;
const SCANNED_WITH_FACES = 2;

/** Without the options that are blank, or that change nothing. */
function normalisedOptions({ origin, frameOffset, pattern, scheme, columns }: ScanOptions): ScanOptions {
  return {
    ...(origin !== undefined && { origin }),
    ...(frameOffset && { frameOffset }),
    ...(pattern && { pattern }),
    ...(scheme && { scheme }),
    ...(columns && { columns }),
  };
}

export function sameOptions(a: ScanOptions, b: ScanOptions): boolean {
  return isDeepStrictEqual(normalisedOptions(a), normalisedOptions(b));
}

function samePositions(label: LabelRow, faces: Face[]): boolean {
  const places = (some: Face[]): Buffer => packFaces(some.map(({ landmarks, box }) => ({ landmarks, box })));
  return places(unpackFaces(label.faces)).equals(places(faces));
}

/** Stores what one scan finds. Storing a frame again changes nothing, so an import resumes by starting over. */
export class Importer {
  readonly options: ScanOptions;
  readonly counts = { images: 0, labelled: 0, predicted: 0, added: 0, updated: 0, kept: 0 };
  readonly subjects = new Set<number>();
  datasetId: number | undefined;
  /** Skipped files wait here until a frame is found, because a folder without frames makes no dataset. */
  readonly unstored: Skipped[] = [];
  private readonly library: Library;
  private readonly request: TaskRequest<'import'>;
  /** A byte for each frame id, since a map of a large import's frames would take tens of megabytes. */
  private readonly scanned = new Uint8Array(new ArrayBuffer(0, { maxByteLength: 2 ** 31 }));
  private root = '';
  /** Only the library knows the times of recorded frames, so a scan must not overwrite their metadata. */
  private recorded = false;
  /** Scanning all of a dataset puts its frames in order again; scanning a part adds to its end. */
  whole = true;
  /** The last import of the dataset was cut short, and a partial scan does not complete it. */
  readonly wasUnfinished: boolean;
  /** If the options have changed, an imported label that the scan no longer finds is withdrawn. */
  private readonly optionsChanged: boolean;
  private position = 0;

  constructor(library: Library, request: TaskRequest<'import'>) {
    this.library = library;
    this.request = request;
    this.options = normalisedOptions(request.options);
    const known = findDataset(library, request.name);
    this.wasUnfinished = known?.imported_at === null && mediaKind(known.source) !== 'image';
    this.optionsChanged = !sameOptions(optionsOf(known), this.options);
  }

  store(rows: readonly ScanRow[]): void {
    const { library } = this;
    for (const row of rows) if ('skipped' in row) this.unstored.push(row.skipped);
    const frames = rows.flatMap((row) => ('frame' in row ? [row.frame] : []));
    if (this.datasetId === undefined && frames.length === 0) return;
    library.write(() => {
      const datasetId = (this.datasetId ??= this.begin(frames[0]!));
      for (const frame of frames) this.storeFrame(datasetId, frame);
      for (const { file, reason } of this.unstored.splice(0)) {
        const name = this.nameOf(resolve(this.root, file)) || file;
        library.run('INSERT INTO skipped_files VALUES (?, ?, ?)', datasetId, name, reason);
      }
    });
  }

  wasScanned(frameId: number): boolean {
    return Boolean(this.scanned[frameId]);
  }

  moveToEnd(frameId: number): void {
    const sql = 'UPDATE frames SET position = :position WHERE id = :frameId AND position != :position';
    this.library.run(sql, { position: this.position++, frameId });
  }

  private nameOf(path: string): string {
    return nameFrom(this.root, path);
  }

  private begin(first: ScannedFrame): number {
    const { library } = this;
    const { name, path } = this.request;
    const known = findDataset(library, name);
    // An annotation file may name pictures outside its own folder, so only a frame tells the scan's root.
    const scanned = resolve(first.media.path, ...first.name.split('/').map(() => '..'));
    this.root = known?.root ?? scanned;
    this.recorded = recordingRoot(library, this.root) !== undefined;
    const source = this.nameOf(path);
    // A dataset that began as one photo may have been given others since.
    this.whole = !known || source === '' || (source === known.source && mediaKind(source) !== 'image');
    const part = this.nameOf(scanned);
    if (!this.whole && (part.split('/')[0] === '..' || isAbsolute(part))) {
      throw new InputError(
        `Dataset "${name}" is in ${this.root}. Relink it if it has moved, or choose another name.`,
      );
    }
    const id = library.value(
      `INSERT INTO datasets (name, root, source, options) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET source = excluded.source, imported_at = NULL RETURNING id`,
      [name, this.root, this.whole ? source : known!.source, JSON.stringify(this.options)],
    )!;
    if (this.request.terms !== undefined) setTerms(library, id, this.request.terms);
    if (this.whole) library.run('DELETE FROM skipped_files WHERE dataset_id = ?', id);
    else this.position = nextPosition(library, id);
    return id;
  }

  private storeFrame(datasetId: number, frame: ScannedFrame): void {
    const { library, counts } = this;
    const name = this.nameOf(frame.media.path);
    const key = [datasetId, name, frame.media.frame ?? -1, frame.media.entry ?? ''];
    const byKey = 'WHERE dataset_id = ? AND name = ? AND video_frame = ? AND entry = ?';
    const known = library.row<FrameRow>(`SELECT * FROM frames ${byKey}`, ...key);
    // A partial scan sees fewer folders, so it may not know the frame's subject.
    const settled = known && (known.reassigned || !this.whole);
    const subject = frame.subject && !settled ? subjectFor(library, datasetId, frame.subject) : undefined;
    if (!known && (subject?.removed || library.value(`SELECT 1 FROM removed_frames ${byKey}`, ...key))) {
      this.unstored.push({ file: name, reason: 'Its subject was removed from the library.' });
      return;
    }
    const subjectId = known && (settled || subject?.removed) ? known.subject_id : (subject?.id ?? null);
    const kept = this.recorded && known?.metadata;
    const metadata = kept ? { ...(JSON.parse(kept) as Metadata), ...frame.metadata } : frame.metadata;
    const details = [subjectId, frame.sequence ?? null, metadata ? JSON.stringify(metadata) : null];
    const id =
      known?.id ??
      library.insert(
        `INSERT INTO frames (dataset_id, name, video_frame, entry, position, subject_id, sequence, metadata, bytes, modified_ms, checksum)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        [...key, this.position++, ...details, frame.bytes, frame.modifiedMs, frame.checksum ?? null],
      );
    if (this.scanned[id] === SCANNED_WITH_FACES) {
      if (frame.faces.length)
        this.unstored.push({ file: name, reason: 'It is labelled twice; the first label was read.' });
      return;
    }
    if (!this.wasScanned(id)) {
      counts.images++;
      if (known) this.refresh(known, frame, details);
      else counts.added++;
    }
    if (id >= this.scanned.length) this.scanned.buffer.resize(2 * id);
    this.scanned[id] = frame.faces.length > 0 ? SCANNED_WITH_FACES : SCANNED;
    if (subjectId) this.subjects.add(subjectId);
    if (frame.faces.some(hasPlacedPoints)) counts[frame.status === 'predicted' ? 'predicted' : 'labelled']++;
    if (frame.faces.length > 0) this.storeLabel(id, frame, known);
    else if (known && this.optionsChanged) this.withdrawLabel(id);
  }

  private refresh(known: FrameRow, frame: ScannedFrame, details: unknown[]): void {
    recordFileState(this.library, known, frame);
    if (!this.whole) return;
    const now = [this.position++, ...details];
    const before = [known.position, known.subject_id, known.sequence, known.metadata];
    if (now.every((value, i) => value === before[i])) return;
    this.library.run(
      'UPDATE frames SET position = ?, subject_id = ?, sequence = ?, metadata = ? WHERE id = ?',
      ...now,
      known.id,
    );
  }

  private storeLabel(id: number, frame: ScannedFrame, known: FrameRow | undefined): void {
    const { library } = this;
    const { faces, author } = frame;
    const kind = frame.status === 'predicted' ? 'predicted' : 'imported';
    const lastImported = `SELECT * FROM labels WHERE frame_id = ? AND action = 'import' ORDER BY id DESC LIMIT 1`;
    const last = known && library.row<LabelRow>(lastImported, id);
    const current = known && currentLabel(library, id);
    const ids = (some: Face[]): string => some.map((face) => face.id).join();
    const isSame =
      last?.kind === kind && samePositions(last, faces) && ids(unpackFaces(last.faces)) === ids(faces);
    if (isSame && current) return;
    const labelId = addVersion(library, id, { kind, action: 'import', faces: packFaces(faces), author });
    // An imported prediction replaces a label only if that has the same points, and so was the same prediction
    // unmarked.
    const wouldReplaceLabel =
      kind === 'predicted' && known?.labelled && current && !samePositions(current, faces);
    if (current?.uid ?? wouldReplaceLabel) {
      this.counts.kept++;
      return;
    }
    makeCurrent(library, id, labelId, kind, faces);
    if (!known) return;
    clearChanged(library, id);
    this.counts.updated++;
  }

  private withdrawLabel(id: number): void {
    if (currentLabel(this.library, id)?.action !== 'import') return;
    restoreLabel(this.library, id, undefined, 'undo', '');
    this.counts.updated++;
  }
}
