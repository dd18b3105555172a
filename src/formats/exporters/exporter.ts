import { isAbsolute, parse, relative } from 'node:path';
import type { Measurement } from '../../core/measures/interface/measured-face.ts';
import type { Face, Frame, Label, Skipped } from '../../core/records/frame.ts';
import { boundingBox, type Box } from '../../core/shapes/shape.ts';
import { commonFolder, nameFrom } from '../../files/paths.ts';
import { withoutExtension } from '../folder.ts';
import type { Grid } from '../labels/label-format.ts';
import type { Orientation } from '../labels/orientation.ts';
import { roundCoordinate } from '../text.ts';

/** A frame with its picture's size, if the format needs it and the picture could be opened. */
export interface SizedFrame extends Frame {
  size?: Orientation;
  /** Every frame of an export has the same measures, in the same order. */
  measurements?: Measurement[];
}

/** What a format can hold besides landmarks. Whatever it cannot is counted in the export's notes. */
export interface Capacity {
  boxes: boolean;
  hidden: boolean;
  fractions: boolean;
  /** Whether it can hold pictures with no face. */
  blanks: boolean;
}

interface Exporter {
  title: string;
  holds: Capacity;
  grid: Grid;
  /** The number of the first pixel. */
  origin: 0 | 1;
  /** How a missing point is written, if the format has no mark for one. */
  missing?: string;
  /** Whether its frames need their `size`. */
  sized?: boolean;
  refuses?(frame: Frame): string | undefined;
  /** Describes how the format marks an unchecked prediction. */
  mark: string;
}

export interface DocumentTarget {
  /** The folder in which the file will be. */
  folder: string;
  /** Awaiting the write gives a cancel the chance to take effect. */
  write(text: string): Promise<void>;
}

export interface DocumentExporter extends Exporter {
  /** Returns what a user of the format's own tool needs to know of this file, a sentence each. */
  write(frames: AsyncIterable<SizedFrame>, target: DocumentTarget): Promise<string[]>;
}

export interface FolderTarget {
  folder: string;
  has(name: string): boolean;
  /** Whether a file that was there before stays. */
  keeps(name: string): boolean;
  add(name: string, content: string | Iterable<string>, source: string): Skipped | undefined;
}

export interface SidecarExporter extends Exporter {
  extension: string;
  /** Whether it has a file for each face, which a manifest then describes. */
  manifest?: boolean;
  /** Returns the contents of a frame's files. Every face has landmarks. */
  format(label: Label): string[];
}

/** Gives every face a box, for formats that demand one. */
export function boxOf(face: Face): Box {
  const { x, y, width, height } = face.box ?? boundingBox(face.landmarks!.points);
  const round = roundCoordinate;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

/** The path is relative, so that the two can move together, unless they share no folder. */
export function pathFrom(folder: string, path: string): string {
  const apart = isAbsolute(relative(folder, path)) || commonFolder(folder, [path]) === parse(folder).root;
  return apart ? path : nameFrom(folder, path);
}

/** Files count a video's frames from 1. */
export function frameNumber({ media }: Frame): number | undefined {
  return media.frame === undefined ? undefined : media.frame + 1;
}

/** The fields by which an import finds a frame's picture again. */
export function pictureFields(
  frame: SizedFrame,
  folder: string,
): Record<string, string | number | undefined> {
  const { media, size } = frame;
  return {
    width: size?.width,
    height: size?.height,
    path: pathFrom(folder, media.path),
    video_frame: frameNumber(frame),
    entry: media.entry,
  };
}

/**
 * The relative path, without an extension, of a file that belongs to one frame: `s1/a` for an image,
 * `s1/clip/000001` for a video's first frame, `s1/archive/member` for a member of a zip.
 */
export function frameStem({ name, media }: Frame): string {
  const stem = withoutExtension(name);
  if (media.frame !== undefined) return `${stem}/${String(media.frame + 1).padStart(6, '0')}`;
  return media.entry === undefined ? stem : `${stem}/${withoutExtension(media.entry)}`;
}

/** XML 1.0 has no way to write most control characters. */
export function refuseControlCharacters({ media }: Frame): string | undefined {
  const unfit = /(?![\t\n\r\x7F-\x9F])[\p{Cc}\uFFFE\uFFFF]/u.test(media.path + (media.entry ?? ''));
  return unfit ? 'Its name has a control character, which XML cannot hold.' : undefined;
}
