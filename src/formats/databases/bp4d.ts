import { basename, dirname, join, posix, sep } from 'node:path';
import type { Media, Metadata } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { schemeIdForCount } from '../../core/shapes/schemes.ts';
import { pointCount } from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import { nameFrom } from '../../files/paths.ts';
import { extensionOf, sortNaturally, type Folder } from '../folder.ts';
import { readActionUnits, readFeatures, type Features } from './bp4d-labels.ts';
import {
  attempt,
  attemptAsync,
  faceOf,
  isImageNamed,
  skip,
  unusedFiles,
  type LabelFinder,
  type Layout,
  type LayoutFinding,
} from './layout.ts';
import { childrenOf, findAbove, perScan } from './nearby-folders.ts';

const SUBJECT = /^[FM]\d{3}$/i;
const TASK = /^T\d+$/i;
const ARCHIVE = /^([FM]\d{3})\.zip$/i;
/** The padding with zeros varies, so frames are matched by their number. */
const NUMBERED = /^\d+\.\w+$/;
/** Meshes are matched by their last number: `0012.obj`, `F001_T1_0012.obj`, or BP4D+'s `0012.wrl`. */
const MESH = /(?:^|_)(\d+)\.(?:obj|wrl)$/i;
/** A tracker's tables may have the same names as the action units, so the folder's name must match too. */
const LABEL = /[/\\]([FM]\d{3}_T\d+)\.mat$|OCC[^/\\]*[/\\]([FM]\d{3}_T\d+)\.csv$/i;
const IN_3D = /3D[-_ ]?Feat/i;
const NAMES_RELEASE = /2D\+3D|BP4D/i;
const NAMES_PLUS = /^2D\+3D$|BP4D[-_ ]?(?:\+|plus)/i;
const FILES_AHEAD = 2;

/** One subject doing one task. */
interface Clip {
  subject: string;
  task: string;
  /** The folder that holds its files, or their archive. */
  folder: string;
  names: string[];
  locate(name: string): Media;
}

/** Tells BP4D+ from BP4D by the nearest folder that names one. They give the same ids to different people. */
function isPlus(folder: string): boolean {
  return NAMES_PLUS.test(folder.split(sep).findLast((name) => NAMES_RELEASE.test(name)) ?? '');
}

const featuresOf = perScan((path) => readFeatures(path), FILES_AHEAD + 1);

/** MAT 7.3 is slow and is read on other threads, so the files that are likely to come next are begun too. */
function readFeaturesAhead(path: string, scan: ScanOptions): Promise<Features> {
  const features = featuresOf(path, scan);
  const names = [...childrenOf(dirname(path), scan).values()].filter((name) => /\.mat$/i.test(name));
  const next = names.indexOf(basename(path)) + 1;
  // A fault is reported later, when that file is asked for.
  for (const name of names.slice(next, next + FILES_AHEAD))
    featuresOf(join(dirname(path), name), scan).catch(() => {});
  return features;
}

async function readClip(clip: Clip, options: ScanOptions, findLabels: LabelFinder): Promise<LayoutFinding[]> {
  const { subject, folder, names } = clip;
  const sequence = `${subject}_${clip.task}`;
  const findLabel = (...places: string[][]): string | undefined =>
    options.ignoreLabels ? undefined : findAbove(folder, places, options);
  const elsewhere = (extension: string, in3D = false): string | undefined =>
    findLabels(sequence).find(
      (path) => extensionOf(path) === extension && IN_3D.test(basename(dirname(path))) === in3D,
    );
  const featuresFile =
    findLabel(['2DFeatures', `${sequence}.mat`], ['2DFeatures', '2DFeatures', `${sequence}.mat`]) ??
    elsewhere('mat');
  const unitsFile =
    findLabel(['AUCoding', 'AU_OCC', `${sequence}.csv`], ['AU_OCC', `${sequence}.csv`]) ?? elsewhere('csv');
  const meshLandmarks = findLabel(['3DFeatures', `${sequence}.mat`]) ?? elsewhere('mat', true);

  const findings: LayoutFinding[] = meshLandmarks ? [{ used: meshLandmarks }] : [];
  const features = await attemptAsync(featuresFile, findings, (path) => readFeaturesAhead(path, options));
  const units = attempt(unitsFile, findings, readActionUnits);
  // BP4D+ counts its labels from 1 and its images from 0.
  const plus = features?.plus ?? isPlus(folder);
  const labelToImage = (options.frameOffset ?? 0) - (plus ? 1 : 0);

  const meshes = new Map(
    names.filter((name) => MESH.test(name)).map((name) => [Number(MESH.exec(name)![1]), name]),
  );
  const common: Metadata = { task: clip.task, sex: subject.startsWith('F') ? 'female' : 'male' };
  // Metadata names other files from the image's folder, which stays true when the database is moved.
  if (meshLandmarks) common.meshLandmarks = nameFrom(folder, meshLandmarks);
  const unmatched = new Map(features?.frames);
  let lost = 0;
  for (const name of names.filter((file) => isImageNamed(file, NUMBERED))) {
    const frame = parseInt(name);
    const label = frame - labelToImage;
    const entry = features?.frames.get(label);
    unmatched.delete(label);
    if (entry && !entry.points) lost++;
    const metadata: Metadata = { ...common, frame, ...entry?.pose, ...units?.get(label) };
    const mesh = meshes.get(frame);
    if (mesh) metadata.mesh = clip.locate(mesh).entry ?? mesh;
    const faces = entry?.points
      ? [faceOf(schemeIdForCount(pointCount(entry.points)), entry.points, options)]
      : [];
    findings.push({ frame: { media: clip.locate(name), subject, sequence, faces, metadata } });
  }

  const withoutImage = [...unmatched.values()].filter(({ points }) => points).length;
  if (lost)
    findings.push(skip(featuresFile!, `It is empty for ${counted(lost, 'frame')}, imported unlabelled.`));
  if (withoutImage)
    findings.push(skip(featuresFile!, `It labels ${counted(withoutImage, 'frame')} with no image.`));
  return findings;
}

async function* readArchive(
  folder: string,
  archive: string,
  options: ScanOptions,
  findLabels: LabelFinder,
): AsyncGenerator<LayoutFinding> {
  const path = join(folder, archive);
  const faults: LayoutFinding[] = [];
  const members = await attemptAsync(path, faults, (await import('../media/zip.ts')).listZip);
  if (!members) return yield* faults;
  const inTasks = sortNaturally(members).filter((member) => TASK.test(posix.basename(posix.dirname(member))));
  if (inTasks.length === 0) yield skip(path, 'It holds no task folders, such as T1.');
  for (const [inner, entries] of Map.groupBy(inTasks, (member) => posix.dirname(member))) {
    const clip: Clip = {
      subject: ARCHIVE.exec(archive)![1]!.toUpperCase(),
      task: posix.basename(inner).toUpperCase(),
      folder,
      names: entries.map((entry) => posix.basename(entry)),
      locate: (name) => ({ path, entry: `${inner}/${name}` }),
    };
    yield* await readClip(clip, options, findLabels);
  }
}

function isTaskFolder({ path, files }: Folder): boolean {
  return (
    TASK.test(basename(path)) &&
    SUBJECT.test(basename(dirname(path))) &&
    files.some((name) => isImageNamed(name, NUMBERED))
  );
}

/** An archive that was unpacked beside itself is read from its folder. */
function archivesIn({ files, folders }: Folder): string[] {
  return files.filter((name) => ARCHIVE.test(name) && !folders.includes(ARCHIVE.exec(name)![1]!));
}

export const bp4d: Layout = {
  name: 'BP4D',
  labelFile: LABEL,
  companionFile: MESH,
  recognises: (folder) => isTaskFolder(folder) || archivesIn(folder).length > 0,
  async *read(folder, options, findLabels) {
    const { path, files } = folder;
    const ownImages = isTaskFolder(folder);
    if (ownImages) {
      const clip: Clip = {
        subject: basename(dirname(path)).toUpperCase(),
        task: basename(path).toUpperCase(),
        folder: path,
        names: files,
        locate: (name) => ({ path: join(path, name) }),
      };
      yield* await readClip(clip, options, findLabels);
    }
    for (const archive of archivesIn(folder)) yield* readArchive(path, archive, options, findLabels);
    yield* unusedFiles(folder, ownImages ? NUMBERED : ARCHIVE);
  },
};

export const bp4dPlus: Layout = {
  ...bp4d,
  name: 'BP4D+',
  recognises: (folder) => bp4d.recognises(folder) && isPlus(folder.path),
};
