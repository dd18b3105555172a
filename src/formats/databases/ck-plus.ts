import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Metadata } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { listFolderOrNothing } from '../folder.ts';
import { readText } from '../text.ts';
import {
  attempt,
  faceOf,
  isImageNamed,
  skip,
  unusedFiles,
  type LabelFinder,
  type Layout,
  type LayoutFinding,
} from './layout.ts';
import { findAbove, perScan } from './nearby-folders.ts';
import { parseNumberRows, parseNumbers } from './number-rows.ts';

/** Captures the subject, the take and the frame. */
const IMAGE = /^(S\d{3})_(\d{3})_(\d{8})\.\w+$/i;
const LABEL = /[/\\](S\d{3}_\d{3})_(\d{8})_(landmarks|facs|emotion)\.txt$/i;
const EMOTIONS = ['neutral', 'anger', 'contempt', 'disgust', 'fear', 'happy', 'sadness', 'surprise'];

/** Each kind of label, with the archive that it comes in. */
const ARCHIVES = { landmarks: 'Landmarks', facs: 'FACS_labels', emotion: 'Emotion_labels' };
type LabelKind = keyof typeof ARCHIVES;

/** Lists a folder's label files by sequence. */
const labelsIn = perScan((folder) =>
  Map.groupBy(
    listFolderOrNothing(folder).files.map((name) => join(folder, name)),
    (path) => LABEL.exec(path)?.[1]!.toUpperCase(),
  ),
);

/** Finds label files by frame. They lie beside the images, in their usual tree, or anywhere else in the scan. */
function labelFiles(
  kind: LabelKind,
  sequence: string,
  images: string,
  options: ScanOptions,
  findLabels: LabelFinder,
): Map<number, string> {
  const ofKind = (paths: string[] = []): string[] =>
    paths.filter((path) => LABEL.exec(path)![3]!.toLowerCase() === kind);
  const own = (folder: string | undefined): string[] =>
    folder ? ofKind(labelsIn(folder, options).get(sequence)) : [];
  const place = [kind, ...sequence.split('_')];
  let labels = own(images);
  if (labels.length === 0) labels = own(findAbove(images, [place, [ARCHIVES[kind], ...place]], options));
  if (labels.length === 0) labels = ofKind(findLabels(sequence)).toReversed();
  return new Map(labels.map((path) => [Number(LABEL.exec(path)![2]) + (options.frameOffset ?? 0), path]));
}

function readEmotion(path: string): string {
  const [code] = parseNumbers(readText(path), 1);
  const emotion = EMOTIONS[code!];
  if (!emotion) throw new InputError(`Its emotion is ${code}, not one of 0 to 7.`);
  return emotion;
}

/** An intensity of 0 means that the unit is present but was not scored. */
function readFacs(path: string): Metadata {
  const rows = parseNumberRows(readText(path), 2);
  const metadata: Metadata = rows.length > 0 ? { facs: rows.map(([unit]) => unit).join('+') } : {};
  for (const [unit, intensity] of rows) {
    metadata[`AU${unit}`] = 1;
    if (intensity) metadata[`AU${unit}Intensity`] = intensity;
  }
  return metadata;
}

function readSequence(
  folder: string,
  sequence: string,
  names: string[],
  options: ScanOptions,
  findLabels: LabelFinder,
): LayoutFinding[] {
  const findings: LayoutFinding[] = [];
  const [landmarks, facs, emotions] = (['landmarks', 'facs', 'emotion'] as const).map((kind) =>
    options.ignoreLabels
      ? new Map<number, string>()
      : labelFiles(kind, sequence, folder, options, findLabels),
  ) as [Map<number, string>, Map<number, string>, Map<number, string>];
  const [peak, emotionFile] = [...emotions].at(-1) ?? [];
  const emotion = attempt(emotionFile, findings, readEmotion);

  const numbers = names.map((name) => Number(IMAGE.exec(name)![3]));
  for (const [i, frame] of numbers.entries()) {
    const points = attempt(landmarks.get(frame), findings, (path) => parseNumbers(readText(path), 2 * 68, 2));
    const metadata: Metadata = { frame, ...attempt(facs.get(frame), findings, readFacs) };
    if (emotion) metadata.sequenceEmotion = emotion;
    if (emotion && frame === peak) metadata.emotion = emotion;
    const media = { path: join(folder, names[i]!) };
    const faces = points ? [faceOf('face68', points, options)] : [];
    findings.push({ frame: { media, subject: sequence.split('_')[0], sequence, faces, metadata } });
  }
  for (const [frame, file] of [...landmarks, ...facs, ...emotions]) {
    if (!numbers.includes(frame)) findings.push(skip(file, `There is no image of frame ${frame}.`));
  }
  return findings;
}

export const ckPlus: Layout = {
  name: 'CK+',
  labelFile: /[/\\](S\d{3}_\d{3})_\d{8}_(?:landmarks|facs|emotion)\.txt$/i,
  recognises: ({ files }) => files.some((name) => isImageNamed(name, IMAGE)),
  *read(folder, options, findLabels) {
    const images = folder.files.filter((name) => isImageNamed(name, IMAGE));
    const sequences = Map.groupBy(images, (name) => name.slice(0, 'S000_000'.length).toUpperCase());
    for (const [sequence, names] of sequences)
      yield* readSequence(folder.path, sequence, names, options, findLabels);
    yield* unusedFiles(folder, IMAGE);
  },
};
