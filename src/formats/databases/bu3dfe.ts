import { join } from 'node:path';
import type { Face, Metadata } from '../../core/records/frame.ts';
import { bu3dfe83 } from '../../core/shapes/database-schemes.ts';
import { readVrmlExtent } from '../meshes/vrml-extent.ts';
import { readText } from '../text.ts';
import { parseBnd, placeOnPicture, readRenderedBox } from './bu3dfe-points.ts';
import {
  attempt,
  attemptAsync,
  isImageNamed,
  skip,
  unusedFiles,
  type LayoutFinding,
  type Layout,
} from './layout.ts';

/** Captures the scan's subject, expression, level and ancestry. The suffix says which of its files this is. */
const FILE = /^(([FM]\d{4})_([A-Z]{2})(\d\d)([A-Z]{2}))_(?:F2D|F3D|RAW)\./i;
const PICTURE = /_F2D\./i;

const EXPRESSIONS: Record<string, string> = {
  NE: 'neutral',
  AN: 'anger',
  DI: 'disgust',
  FE: 'fear',
  HA: 'happy',
  SA: 'sadness',
  SU: 'surprise',
};

/** The metadata that names each of a scan's other files. */
const COMPANIONS = {
  mesh: /_F3D\.wrl$/i,
  meshLandmarks: /_F3D\.bnd$/i,
  texture: /_F3D\.bmp$/i,
  rawMesh: /_RAW\.wrl$/i,
  posePoints: /_RAW\.pse$/i,
};

async function readFaces(
  picture: string,
  bndFile: string,
  meshFile: string,
  findings: LayoutFinding[],
): Promise<Face[]> {
  const bnd = attempt(bndFile, findings, (path) => parseBnd(readText(path)));
  const mesh = attempt(meshFile, findings, readVrmlExtent);
  const box = await attemptAsync(picture, findings, readRenderedBox);
  const points = bnd && mesh && box && attempt(bndFile, findings, () => placeOnPicture(bnd, mesh, box));
  return points ? [{ landmarks: { scheme: bu3dfe83.id, points } }] : [];
}

async function readScan(folder: string, names: string[], withLabels: boolean): Promise<LayoutFinding[]> {
  const [, scan, subject, expression, level, ancestry] = FILE.exec(names[0]!.toUpperCase())!;
  const pictures = names.filter((name) => isImageNamed(name, PICTURE));
  if (pictures.length === 0) return [skip(join(folder, names[0]!), `There is no picture ${scan}_F2D.bmp.`)];

  const companions: Record<string, string> = {};
  for (const [key, pattern] of Object.entries(COMPANIONS)) {
    const name = names.find((candidate) => pattern.test(candidate));
    if (name) companions[key] = name;
  }
  const metadata: Metadata = {
    expression: EXPRESSIONS[expression!] ?? expression!,
    level: Number(level),
    sex: subject!.startsWith('F') ? 'female' : 'male',
    ancestry: ancestry!,
    ...companions,
  };

  const findings: LayoutFinding[] = [];
  const bnd = withLabels && companions.meshLandmarks && join(folder, companions.meshLandmarks);
  const mesh = companions.mesh && join(folder, companions.mesh);
  if (bnd && !mesh) findings.push(skip(bnd, `Its points cannot be placed without ${scan}_F3D.wrl.`));
  for (const name of pictures) {
    const path = join(folder, name);
    const faces = bnd && mesh ? await readFaces(path, bnd, mesh, findings) : [];
    findings.push({ frame: { media: { path }, subject, faces, metadata } });
  }
  return findings;
}

export const bu3dfe: Layout = {
  name: 'BU-3DFE',
  companionFile: FILE,
  recognises: ({ files }) => files.some((name) => FILE.test(name)),
  async *read(folder, options) {
    const own = folder.files.filter((name) => FILE.test(name));
    for (const names of Map.groupBy(own, (name) => FILE.exec(name)![1]!.toUpperCase()).values()) {
      yield* await readScan(folder.path, names, !options.ignoreLabels);
    }
    yield* unusedFiles(folder, FILE);
  },
};
