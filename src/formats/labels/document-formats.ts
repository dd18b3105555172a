import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { extensionOf } from '../folder.ts';
import { readHead } from '../text.ts';
import { coco } from './coco.ts';
import { cropTable } from './crop-table.ts';
import { cvat } from './cvat.ts';
import { imglab } from './imglab.ts';
import type { DocumentFormat } from './label-format.ts';
import { labelIndex } from './label-index.ts';
import { muct } from './muct.ts';
import { openFace, pyFeat } from './openface.ts';
import { sidecarFormatOf } from './sidecar-formats.ts';
import { wflw } from './wflw.ts';

/** Where several name a picture, the first is used: people's labels come before a tracker's output. */
export const documentFormats: readonly DocumentFormat[] = [
  labelIndex,
  muct,
  wflw,
  cvat,
  coco,
  imglab,
  pyFeat,
  openFace,
  cropTable,
];

const extensions = new Set(documentFormats.flatMap((format) => format.extensions));

export function mayBeDocument(name: string): boolean {
  return extensions.has(extensionOf(name)) && !sidecarFormatOf(basename(name));
}

/** Tells the format from the file's start. Throws if that cannot be read. */
export function documentFormatOf(path: string, anyExtension = false): DocumentFormat | undefined {
  // A UTF-16 file is recognised too, so that its reader can refuse it with a message.
  const head = readHead(path).replaceAll('\0', '').replaceAll('\uFFFD', '');
  if (!head && extensionOf(path) !== 'txt') throw new InputError('The file is empty.');
  return documentFormats.find(
    (format) => (anyExtension || format.extensions.includes(extensionOf(path))) && format.recognises(head),
  );
}
