import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Face, Metadata } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { profile39left, profile39right } from '../../core/shapes/database-schemes.ts';
import { pointAt, pointCount } from '../../core/shapes/shape.ts';
import { foldersAbove } from '../../files/paths.ts';
import { listFolderOrNothing, type Folder } from '../folder.ts';
import { readMatVariable } from '../mat/mat-file.ts';
import { pointsOfMatrix } from '../mat/mat-value.ts';
import {
  attemptAsync,
  faceOf,
  isImageNamed,
  unusedFiles,
  type LabelFinder,
  type Layout,
  type LayoutFinding,
} from './layout.ts';
import { perScan } from './nearby-folders.ts';

/** Captures the subject, session, recording and camera, which make a shot, and then the illumination. */
const IMAGE = /^((\d{3})_(\d\d)_(\d\d)_(\d{3}))_(\d\d)\.\w+$/;
const LABEL = /^(\d{3}_\d\d_\d\d_\d{3})_(\d\d)_lm\.mat$/i;
const HIGH_RESOLUTION_IMAGE = /^(\d{3})_(\d\d)[._]/;
const LABEL_FOLDER = /label|landmark|annot/i;
/** This many levels lie between a camera's folder and the one that holds the database. */
const LEVELS_TO_LABELS = 7;
const LABEL_FOLDER_DEPTH = 6;

/** The cameras stand from -90 to 90 degrees, in steps of 15. */
const CAMERAS = ['110', '120', '090', '080', '130', '140', '051', '050', '041', '190', '200', '010', '240'];
const RAISED_CAMERAS = ['081', '191'];
/** The expressions are indexed by session and recording. */
const EXPRESSIONS = [
  ['neutral', 'smile'],
  ['neutral', 'surprise', 'squint'],
  ['neutral', 'smile', 'disgust'],
  ['neutral', 'neutral', 'scream'],
];

/** Holds label files by shot, and then by illumination. */
type LabelFiles = Map<string, Map<number, string>>;

/** Labs regroup the labels, so they are found by name: in `folder`, and anywhere in its label folders. */
function* labelFilesAt(
  folder: string,
  depth = 0,
): Generator<[shot: string, illumination: number, path: string]> {
  const { files, folders } = listFolderOrNothing(folder);
  for (const name of files) {
    const [, shot, illumination] = LABEL.exec(name) ?? [];
    if (shot) yield [shot, Number(illumination), join(folder, name)];
  }
  for (const name of folders) {
    if (depth === 0 ? LABEL_FOLDER.test(name) : depth < LABEL_FOLDER_DEPTH) {
      yield* labelFilesAt(join(folder, name), depth + 1);
    }
  }
}

const labelsAt = perScan((folder) => {
  const labels: LabelFiles = new Map();
  for (const [shot, illumination, path] of labelFilesAt(folder)) {
    labels.set(shot, (labels.get(shot) ?? new Map()).set(illumination, path));
  }
  return labels;
});

/** Finds a shot's labels beside the images, or else in the nearest folder above that has any labels. */
function labelsOfShot(shot: string, folder: string, scan: ScanOptions): Map<number, string> | undefined {
  const beside = labelsAt(folder, scan).get(shot);
  if (beside) return beside;
  const above = foldersAbove(folder)
    .slice(0, LEVELS_TO_LABELS)
    .find((path) => labelsAt(path, scan).size > 0);
  return above === undefined ? undefined : labelsAt(above, scan).get(shot);
}

function byIllumination(paths: string[]): Map<number, string> {
  return new Map(paths.toReversed().map((path) => [Number(LABEL.exec(basename(path))![2]), path]));
}

async function readLabel(path: string, options: ScanOptions): Promise<Face> {
  const points = pointsOfMatrix(await readMatVariable(path, 'pts'), 'pts');
  const count = points ? pointCount(points) : 0;
  if (!points || (count !== 68 && count !== 39))
    throw new InputError(`It has ${count} points, not 68 or 39.`);
  if (count === 68) return faceOf('face68', points, options);
  // Point 3 is the tip of the nose, and 38 lies by the ear.
  const profile = pointAt(points, 3).x < pointAt(points, 38).x ? profile39left : profile39right;
  return faceOf(profile.id, points, options);
}

function shotMetadata(session: number, recording: number, camera: string): Metadata {
  const metadata: Metadata = { session, recording, camera };
  const expression = EXPRESSIONS[session - 1]?.[recording - 1];
  if (expression) metadata.expression = expression;
  if (CAMERAS.includes(camera)) metadata.yaw = 15 * CAMERAS.indexOf(camera) - 90;
  if (RAISED_CAMERAS.includes(camera)) metadata.view = 'from above';
  return metadata;
}

async function* readShots(
  folder: Folder,
  options: ScanOptions,
  findLabels: LabelFinder,
): AsyncGenerator<LayoutFinding> {
  const images = folder.files.filter((name) => isImageNamed(name, IMAGE)).map((name) => IMAGE.exec(name)!);
  for (const [shot, ofShot] of Map.groupBy(images, (image) => image[1]!)) {
    const findings: LayoutFinding[] = [];
    const faces = new Map<number, Face>();
    const labels = options.ignoreLabels
      ? undefined
      : (labelsOfShot(shot, folder.path, options) ?? byIllumination(findLabels(shot)));
    for (const [illumination, file] of labels ?? []) {
      const face = await attemptAsync(file, findings, (path) => readLabel(path, options));
      if (face) faces.set(illumination, face);
    }
    for (const [name, , subject, session, recording, camera, light] of ofShot) {
      const illumination = Number(light);
      const metadata: Metadata = {
        ...shotMetadata(Number(session), Number(recording), camera!),
        illumination,
      };
      // The flashes fire within a second, so one label serves the whole shot.
      const [labelled] = faces.has(illumination) ? [illumination] : faces.keys();
      if (labelled !== undefined) metadata.labelledIllumination = labelled;
      const media = { path: join(folder.path, name) };
      const own = labelled === undefined ? [] : [faces.get(labelled)!];
      findings.push({ frame: { media, subject, sequence: shot, faces: own, metadata } });
    }
    yield* findings;
  }
  yield* unusedFiles(folder, IMAGE);
}

function* readHighResolution(folder: Folder): Generator<LayoutFinding> {
  for (const name of folder.files.filter((file) => isImageNamed(file, HIGH_RESOLUTION_IMAGE))) {
    const [, subject, session] = HIGH_RESOLUTION_IMAGE.exec(name)!;
    const metadata = { session: Number(session), camera: 'highres' };
    yield { frame: { media: { path: join(folder.path, name) }, subject, faces: [], metadata } };
  }
  yield* unusedFiles(folder, HIGH_RESOLUTION_IMAGE);
}

function isHighResolution({ path, files }: Folder): boolean {
  return (
    [path, dirname(path)].some((folder) => basename(folder).toLowerCase() === 'highres') &&
    files.some((name) => isImageNamed(name, HIGH_RESOLUTION_IMAGE))
  );
}

export const multiPie: Layout = {
  name: 'Multi-PIE',
  labelFile: /[/\\](\d{3}_\d\d_\d\d_\d{3})_\d\d_lm\.mat$/i,
  recognises: (folder) => folder.files.some((name) => isImageNamed(name, IMAGE)) || isHighResolution(folder),
  read: (folder, options, findLabels) =>
    isHighResolution(folder) ? readHighResolution(folder) : readShots(folder, options, findLabels),
};
