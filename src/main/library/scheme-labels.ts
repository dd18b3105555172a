import { randomUUID } from 'node:crypto';
import type { FrameFilter } from '../../contracts/library.ts';
import { pointErrors } from '../../core/metrics/face-error.ts';
import type { Face } from '../../core/records/frame.ts';
import { alignedTo, meanShapeOf } from '../../core/shapes/mean-shape.ts';
import { span, type Scheme } from '../../core/shapes/scheme.ts';
import { pointMapping, schemeById } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  boxSize,
  pointCount,
  presentPoints,
  selectPoints,
  type Shape,
} from '../../core/shapes/shape.ts';
import { addVersion, currentLabel, makeCurrent } from './labels.ts';
import type { Library } from './library.ts';
import { selectIds, Selection } from './selection.ts';
import { packFaces, unpackFaces } from './stored-faces.ts';

const SAMPLE = { offset: 0, limit: 50 };

export interface LabelledShape {
  datasetId: number;
  dataset: string;
  scheme: string;
  /** Of some labels, upright and in face units. A point that the fullest lacks is NaN, which JSON makes null. */
  mean: number[];
  /** The label most like the mean. */
  example: { frameId: number; points: number[] };
}

function meanOfPresent(shapes: readonly Shape[]): Shape {
  const fullest = shapes.reduce((best, shape) =>
    presentPoints(shape).length > presentPoints(best).length ? shape : best,
  );
  const present = presentPoints(fullest);
  const dense = shapes.map((shape) => selectPoints(shape, present));
  const places = span(0, pointCount(fullest) - 1).map((point) => present.indexOf(point));
  return selectPoints(meanShapeOf(dense, schemeById(`points${present.length}`)), places);
}

/** The schemes that each dataset's first labels are in, and what those labels look like. */
export function labelledShapes(library: Library): LabelledShape[] {
  const shapesOf = ([datasetId, dataset]: [number, string]): LabelledShape[] => {
    const labels = new Selection(library, { datasetIds: [datasetId], labelled: true })
      .ids(SAMPLE)
      .flatMap((frameId) =>
        unpackFaces(currentLabel(library, frameId)?.faces).flatMap(({ landmarks }) =>
          landmarks ? [{ frameId, ...landmarks }] : [],
        ),
      )
      .filter(({ points }) => presentPoints(points).length > 2 && boxSize(boundingBox(points)) > 0);
    return [...Map.groupBy(labels, ({ scheme }) => scheme)].map(([scheme, group]) => {
      const mean = meanOfPresent(group.map(({ points }) => points));
      const oddness = ({ points }: (typeof group)[number]): number =>
        pointErrors(mean, alignedTo(mean, points), presentPoints(mean)).rootMeanSquare;
      const { frameId, points } = group.toSorted((a, b) => oddness(a) - oddness(b))[0]!;
      return { datasetId, dataset, scheme, mean: [...mean], example: { frameId, points: [...points] } };
    });
  };
  return library.read(() =>
    library.tuples<[number, string]>('SELECT id, name FROM datasets ORDER BY name').flatMap(shapesOf),
  );
}

export interface ConversionReport {
  converted: number;
  /** Frames left as they are, because the scheme lacks a point that their label has. */
  kept: number;
}

/** Gives undefined for a face that would lose a point, and the very face if it needs no change. */
function faceConverter(to: Scheme): (face: Face) => Face | undefined {
  const mappings = new Map<string, number[]>();
  return (face) => {
    if (!face.landmarks || face.landmarks.scheme === to.id) return face;
    const { scheme, points, hidden = [] } = face.landmarks;
    if (!mappings.has(scheme)) mappings.set(scheme, pointMapping(schemeById(scheme), to) ?? []);
    const mapping = mappings.get(scheme)!;
    const moved = selectPoints(points, mapping);
    if (presentPoints(moved).length < presentPoints(points).length) return undefined;
    const covered = hidden.map((point) => mapping.indexOf(point)).filter((point) => point >= 0);
    return { ...face, landmarks: { scheme: to.id, points: moved, hidden: covered } };
  };
}

/** Gives each label a new version in the scheme, with the same author and status. No point moves or is lost. */
export async function convertLabels(
  library: Library,
  schemeId: string,
  filter: FrameFilter,
): Promise<ConversionReport> {
  const convert = faceConverter(schemeById(schemeId));
  const report = { converted: 0, kept: 0 };
  await library.writeEach(selectIds(library, filter), (frameId) => {
    const label = currentLabel(library, frameId);
    const before = unpackFaces(label?.faces);
    const faces = before.flatMap((face) => convert(face) ?? []);
    if (faces.length < before.length) report.kept++;
    else if (label && faces.some((face, index) => face !== before[index])) {
      const { kind, author, uid } = label;
      const version = { kind, author, uid: uid && randomUUID(), faces: packFaces(faces) };
      const id = addVersion(library, frameId, {
        ...version,
        action: 'edit',
        note: `converted to ${schemeId}`,
      });
      makeCurrent(library, frameId, id, kind, faces);
      report.converted++;
    }
  });
  return report;
}
