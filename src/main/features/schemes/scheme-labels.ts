import { randomUUID } from 'node:crypto';
import type { FrameFilter } from '../../../contracts/library.ts';
import { pointErrors } from '../../../core/metrics/face-error.ts';
import { faceConverter } from '../../../core/records/convert-face.ts';
import { isCustom } from '../../../core/shapes/custom-scheme.ts';
import { alignedTo, meanShapeOf } from '../../../core/shapes/mean-shape.ts';
import { span, type Scheme } from '../../../core/shapes/scheme.ts';
import { pointMapping, schemeById } from '../../../core/shapes/schemes.ts';
import {
  boundingBox,
  boxSize,
  pointCount,
  presentPoints,
  selectPoints,
  type Shape,
} from '../../../core/shapes/shape.ts';
import { counted } from '../../../core/wording.ts';
import { addCurrent, currentLabel } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { selectIds, Selection } from '../../store/selection.ts';
import { packFaces, unpackFaces } from '../../store/stored-faces.ts';
import { listSchemes } from './schemes.ts';

const SAMPLE = { offset: 0, limit: 50 };

export interface LabelledShape {
  datasetId: number;
  dataset: string;
  scheme: string;
  /**
   * The mean of a sample of labels, upright and in face units. A point that even the most complete label lacks is NaN,
   * which JSON turns into null.
   */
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
      const distanceFromMean = ({ points }: (typeof group)[number]): number =>
        pointErrors(mean, alignedTo(mean, points), presentPoints(mean)).rootMeanSquare;
      const { frameId, points } = group.toSorted((a, b) => distanceFromMean(a) - distanceFromMean(b))[0]!;
      return { datasetId, dataset, scheme, mean: [...mean], example: { frameId, points: [...points] } };
    });
  };
  return library.read(() =>
    library.tuples<[number, string]>('SELECT id, name FROM datasets ORDER BY name').flatMap(shapesOf),
  );
}

export interface ConversionReport {
  converted: number;
  /** How many of the converted labels had a point that was removed from the scheme. */
  shortened: number;
  /** Frames left as they are, because their label has a point that the scheme never had. */
  kept: number;
  /** The same, in sentences. */
  summary: string;
}

/** Tells whether a point of some scheme is one that a version of `to` has had. */
function formerPoints(library: Library, to: Scheme): (schemeId: string, point: number) => boolean {
  const versions = listSchemes(library).flatMap(({ scheme }) =>
    isCustom(to) && scheme.family === to.family ? scheme : [],
  );
  const points = new Map<string, Set<number>>();
  return (id, point) => {
    if (!points.has(id))
      points.set(id, new Set(versions.flatMap((version) => pointMapping(schemeById(id), version) ?? [])));
    return points.get(id)!.has(point);
  };
}

/**
 * Gives each label a new version in the scheme, with the same author and status. No point moves, and only
 * those that were removed from the scheme are left behind.
 */
export async function convertLabels(
  library: Library,
  schemeId: string,
  filter: FrameFilter,
): Promise<ConversionReport> {
  const wasRemoved = formerPoints(library, schemeById(schemeId));
  const convert = faceConverter(() => schemeId);
  const report = { converted: 0, shortened: 0, kept: 0 };
  await library.writeEach(selectIds(library, filter), (frameId) => {
    const label = currentLabel(library, frameId);
    const before = unpackFaces(label?.faces);
    const results = before.map(convert);
    const faces = results.map(({ face }) => face);
    if (
      results.some(({ dropped }, i) =>
        dropped.some((point) => !wasRemoved(before[i]!.landmarks!.scheme, point)),
      )
    )
      report.kept++;
    else if (label && faces.some((face, index) => face !== before[index])) {
      if (results.some(({ dropped }) => dropped.length > 0)) report.shortened++;
      const { kind, author, uid } = label;
      const version = { kind, author, uid: uid && randomUUID(), faces: packFaces(faces) };
      addCurrent(library, frameId, { ...version, action: 'edit', note: `converted to ${schemeId}` });
      report.converted++;
    }
  });
  const { converted, shortened, kept } = report;
  const sentences = [
    `Converted ${counted(converted, 'label')} to ${schemeById(schemeId).title}.`,
    shortened > 0 && `Removed points stay in the history of ${counted(shortened, 'label')}.`,
    kept > 0 && `Left ${counted(kept, 'label')} with points that it never had.`,
  ];
  return { ...report, summary: sentences.filter(Boolean).join(' ') };
}
