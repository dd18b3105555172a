import { basename, dirname, join, relative, resolve } from 'node:path';
import { mediaKind } from '../../core/records/media-kind.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { counted } from '../../core/wording.ts';
import { findHeader, openTable, type Header } from '../table.ts';
import { quoted } from '../text.ts';
import type { DocumentFormat, Listing, Notice } from './label-format.ts';
import { countedImages, inputOf } from './openface-files.ts';
import { fileColumn, FIRST_POINT, frameColumn, OPENFACE, readTableLabels, toolOf } from './table-labels.ts';

/** The column must be spelt with its underscore, to tell it from MUCT's `x00` and from a box's `x0`. */
function landmarkHeader(head: string): Header | undefined {
  const header = findHeader(head, FIRST_POINT);
  return header?.columns.some((name) => /^[xy][_ ]0$/i.test(name)) ? header : undefined;
}

/** Explains why an OpenFace table has no labels, if it was written without landmarks. */
export function lacksLandmarks(head: string): string | undefined {
  return findHeader(head, ['pose_Tx', 'gaze_0_x', 'AU01_r', 'AU01_c', 'p_scale'])
    ? 'It has no 2D landmarks. Run OpenFace with -2Dfp for points in pixels.'
    : undefined;
}

function* readTable(path: string, options: ScanOptions): Generator<Listing | Notice> {
  const { header, rows } = openTable(path, FIRST_POINT);
  const [first] = rows;
  if (fileColumn(header, first) >= 0) return yield* readTableLabels(path, options);

  const isSequence = frameColumn(header) >= 0;
  const input = inputOf(path, isSequence);
  const name = basename(input.file);
  const places = [input.path ?? [], join(dirname(path), name), resolve(path, '../..', name)].flat();
  for (const folder of isSequence && !(input.path && mediaKind(input.path)) ? places : []) {
    const images = countedImages(folder, toolOf(header) === OPENFACE);
    if (images.length === 0) continue;
    let last = 0;
    for (const { labels } of readTableLabels(path, options)) {
      const frame = labels.frame === undefined ? -1 : labels.frame + (options.frameOffset ?? 0);
      last = Math.max(last, frame + 1);
      const image = images[frame] && relative(dirname(path), join(folder, images[frame]));
      yield { ...input, path: undefined, file: image ?? `frame ${frame + 1} of ${name}`, labels };
    }
    if (last !== images.length) {
      yield {
        notice: `It ends at frame ${last}, but ${quoted(name)} holds ${counted(images.length, 'image')}. If images were added or removed since it was written, its labels are on the wrong ones.`,
      };
    }
    return;
  }
  yield { ...input, labels: () => Array.from(readTableLabels(path, options), ({ labels }) => labels) };
}

/** This reads OpenFace's tables, ours (which add a `file` column), and any other with the same point columns. */
export const openFace: DocumentFormat = {
  name: 'OpenFace CSV',
  extensions: ['csv', 'tsv'],
  fromTracker: true,
  recognises: (head) => landmarkHeader(head) !== undefined,
  read: readTable,
};

export const pyFeat: DocumentFormat = {
  ...openFace,
  name: 'py-feat CSV',
  recognises(head) {
    const header = landmarkHeader(head);
    return header !== undefined && toolOf(header) === 'py-feat';
  },
};
