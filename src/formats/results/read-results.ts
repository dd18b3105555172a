import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { nameFrom } from '../../files/paths.ts';
import { withoutExtension } from '../folder.ts';
import { documentFormatOf, mayBeDocument } from '../labels/document-formats.ts';
import { frameShift, labelsOf, type DocumentFormat, type Labels } from '../labels/label-format.ts';
import { readSidecar, sidecarFormatOf } from '../labels/sidecar-formats.ts';
import { countFromZero, sidecarsIn } from '../scanner/pairing.ts';
import { isArchive, UnusedFiles, whyUnread } from '../scanner/unused-files.ts';
import { yieldToEventLoop, walk } from '../scanner/walk.ts';
import { naming, reasonOf } from '../text.ts';

/** What a tool says of one picture. */
export interface Result {
  file: string;
  format: string;
  /** The picture's name: as a document writes it, or a sidecar's own path from the chosen folder. */
  name: string;
  /** The name to try if no frame has that one: a table's own, if the input that it records is not on this disk. */
  alias?: string;
  sidecar: boolean;
  /** This is added to the number in a sidecar's name, if that is a video's frame. */
  shift?: number;
  /** A picture takes all its faces from one source. */
  source: string;
  labels: Labels;
}

type Found = Result | { skipped: Skipped };

/** `listed` gathers the sidecars that the document gives to pictures. */
async function* readDocument(
  file: string,
  format: DocumentFormat,
  options: ScanOptions,
  listed: Set<string>,
): AsyncGenerator<Found> {
  for (const listing of format.read(file, options)) {
    await yieldToEventLoop();
    if (!listing) continue;
    if ('notice' in listing) {
      yield { skipped: { file, reason: listing.notice } };
      continue;
    }
    const { file: name, labels, sidecar } = listing;
    const alias =
      typeof labels === 'function' && !listing.path ? withoutExtension(basename(file)) : undefined;
    const source = `${format.inParts ? dirname(file) : file}\0${name}`;
    for (const one of labelsOf(listing)) {
      const result = { file, format: format.name, name, alias, sidecar: false, source, labels: one };
      if (sidecar) listed.add(sidecar);
      yield sidecar ? withSidecar(sidecar, result) : result;
    }
  }
}

function withSidecar(file: string, result: Result): Found {
  try {
    return { ...result, file, labels: readSidecar(file, result.labels) };
  } catch (error) {
    return { skipped: { file, reason: reasonOf(error) } };
  }
}

function sidecarResult(root: string, file: string, shift = 0): Found {
  const format = sidecarFormatOf(basename(file))!.name;
  const name = withoutExtension(nameFrom(root, file));
  const source = `${dirname(file)}\0${format}`;
  return withSidecar(file, { file, format, name, sidecar: true, shift, source, labels: { faces: [] } });
}

/** Yields every result in a file or under a folder. No picture is looked for. */
export async function* readResults(path: string, options: ScanOptions): AsyncGenerator<Found> {
  const listed = new Set<string>();
  const unused = new UnusedFiles();
  const isFolder = naming(path, () => statSync(path).isDirectory());
  async function* document(file: string): AsyncGenerator<Found> {
    try {
      const format = isArchive(file) ? undefined : documentFormatOf(file, !isFolder);
      if (format) yield* readDocument(file, format, options, listed);
      else if (isFolder) unused.add(file);
      else throw new InputError(whyUnread(file, 'It is not a file of landmarks that Lineament reads.'));
    } catch (error) {
      // Going on would count the frames after the fault as faces that the tool missed.
      throw new InputError(`${file}: ${reasonOf(error)}`);
    }
  }
  if (!isFolder) {
    if (sidecarFormatOf(basename(path))) yield sidecarResult(dirname(path), path);
    else yield* document(path);
    return;
  }
  for await (const visit of walk(path)) {
    if ('skipped' in visit) {
      yield visit;
      continue;
    }
    const inFolder = (name: string): string => join(visit.folder.path, name);
    for (const file of visit.folder.files.filter(mayBeDocument).map(inFolder)) {
      // Some tools leave an empty file where they find no face.
      if (statSync(file, { throwIfNoEntry: false })?.size) yield* document(file);
      else yield { skipped: { file, reason: 'The file is empty.' } };
    }
    const sidecars = sidecarsIn(visit.folder);
    const shift = frameShift(countFromZero(sidecars), options);
    for (const file of sidecars.map(inFolder)) {
      if (!listed.has(file)) yield sidecarResult(path, file, shift);
      await yieldToEventLoop();
    }
    for (const name of visit.folder.files) {
      if (!(mediaKind(name) ?? sidecarFormatOf(name) ?? mayBeDocument(name))) unused.add(inFolder(name));
    }
  }
  for (const skipped of unused.list()) yield { skipped };
}
