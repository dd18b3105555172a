import { basename, dirname, join, resolve, win32 } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { statOf } from '../../files/paths.ts';
import { foldName, listFolderOrNothing, withoutExtension } from '../folder.ts';
import { quoted, readText, splitLines } from '../text.ts';
import type { Listing } from './label-format.ts';

const DETAILS = '_of_details.txt';
/** Where OpenFace writes unless it is told otherwise. */
const DEFAULT_FOLDER = 'processed';
/** The extensions that OpenFace looks for in a folder, in this letter case. */
const SEQUENCE_IMAGE = /\.(?:jpe?g|png|bmp)$/;

/** Whether this is the file in which OpenFace says what a table beside it is about. */
export function isOpenFaceDetails(path: string): boolean {
  return path.endsWith(DETAILS) && statOf(`${path.slice(0, -DETAILS.length)}.csv`) !== undefined;
}

function detailsOf(table: string): Map<string, string> {
  const path = withoutExtension(table) + DETAILS;
  const lines = statOf(path) ? splitLines(readText(path)) : [];
  return new Map(lines.map((line) => line.split(/:(.*)/, 2).map((part) => part.trim()) as [string, string]));
}

/** Finds the image, video or folder that a table without file names is about, and what OpenFace wrote beside it. */
export function inputOf(table: string, isSequence: boolean): Omit<Listing, 'labels'> {
  const [folder, stem] = [dirname(table), withoutExtension(basename(table))];
  const details = detailsOf(table);
  const [input, fullPath] = ['Input', 'Input full path'].map((key) =>
    details.get(key)?.replaceAll('\\', '/').replace(/\/+$/, ''),
  );
  // OpenFace is usually run from the folder that holds its output folder.
  const places = [input && resolve(folder, '..', input), fullPath && resolve(folder, fullPath)];
  const path = places.find((place) => place && statOf(place));
  const stated = details.get('Output image') ?? details.get('Output video');
  const copy = join(folder, win32.basename(stated ?? `${stem}.${isSequence ? 'avi' : 'jpg'}`));
  const isInput = path
    ? path === copy
    : foldName(`/${fullPath ?? input}`).endsWith(foldName(`/${basename(folder)}/${basename(copy)}`));
  const hasRival = (name: string): boolean => name !== basename(copy) && withoutExtension(name) === stem;
  const isCopy =
    statOf(copy) &&
    !isInput &&
    Boolean(
      path ??
      stated ??
      (basename(folder) === DEFAULT_FOLDER ||
        (isSequence &&
          listFolderOrNothing(folder)
            .files.filter(hasRival)
            .some((name) => mediaKind(name) === 'video'))),
    );
  const crops = details.get('Output aligned directory');
  return {
    file: input || stem,
    path,
    drawnCopy: isCopy ? copy : undefined,
    crops: crops && join(folder, win32.basename(crops)),
  };
}

/**
 * Lists a folder's images in the order in which a table counts them. OpenFace sorts their names as text: 1, 10, 2.
 * For another program's table, the order is known only if sorting as text and as numbers agree.
 */
export function countedImages(folder: string, byOpenFace: boolean): string[] {
  const images = listFolderOrNothing(folder).files.filter((name) => mediaKind(name) === 'image');
  const read = byOpenFace ? images.filter((name) => SEQUENCE_IMAGE.test(name)) : [];
  const asText = (read.length > 0 ? read : images)
    .map((name) => Buffer.from(name))
    .sort((a, b) => a.compare(b))
    .map(String);
  if (!byOpenFace && asText.some((name, i) => name !== images[i])) {
    throw new InputError(
      `It does not say in which order it counts the images of ${quoted(basename(folder))}, whose names sort differently as text and as numbers. Add a column named "file".`,
    );
  }
  return asText;
}
