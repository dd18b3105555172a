import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Landmarks } from '../../core/records/frame.ts';
import { edgesOf } from './edges.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { span } from '../../core/shapes/scheme.ts';
import { hasPoint, pointCount } from '../../core/shapes/shape.ts';
import { roundCoordinate } from '../text.ts';
import { parseJson, shaped } from './json.ts';
import { emptyShape, faceOf, GRID_STATEMENTS, statedGrid, type Labels } from './label-format.ts';

const HIDDEN = 'hidden';

const coordinate = z.number().nullable();
const group = z.object({
  labels: z.array(z.object({ label: z.string(), mask: z.array(z.int()) })).optional(),
  landmarks: z.object({ points: z.array(z.tuple([coordinate, coordinate])) }),
});
const document = z.looseObject({ version: z.number().optional(), groups: z.unknown().optional() });

/** menpo's versions 2 (one face) and 3 (a group for each face). Points are [y, x]. */
export function parseLjson(text: string): Labels {
  const json = shaped(document, parseJson(text), 'The file');
  if (json.version === 1) throw new InputError('It is LJSON version 1. Save it again with menpo.');
  const groups =
    json.groups === undefined
      ? { face: shaped(group, json, 'The file') }
      : shaped(z.record(z.string(), group), json.groups, 'A group');
  const faces = Object.entries(groups).map(([name, { labels, landmarks }]) => {
    const points = emptyShape(landmarks.points.length);
    landmarks.points.forEach(([y, x], i) => {
      if (x !== null && y !== null) points.set([x, y], 2 * i);
    });
    const hidden = labels?.find(({ label }) => label === HIDDEN)?.mask.filter((i) => hasPoint(points, i));
    return faceOf(points, { name: name.replace(/_\d+$/, ''), hidden });
  });
  const labelled = faces.filter((face) => face.landmarks);
  if (labelled.length === 0) throw new InputError('It holds no points.');
  return { faces: labelled, grid: statedGrid(json['comment']) };
}

function groupOf({ scheme: id, points, hidden }: Landmarks): object {
  const scheme = schemeById(id);
  const all = span(0, pointCount(points) - 1);
  // menpo refuses a group in which some point has no label.
  const labels = [
    { label: 'all', mask: all },
    ...scheme.parts.map((part) => ({ label: part.name, mask: part.points })),
    ...(hidden?.length ? [{ label: HIDDEN, mask: hidden }] : []),
  ];
  const rows = all.map((i) =>
    hasPoint(points, i) ? [points[2 * i + 1]!, points[2 * i]!].map(roundCoordinate) : [null, null],
  );
  return { labels, landmarks: { connectivity: edgesOf(scheme), points: rows } };
}

/** Version 3, with each group named after its scheme. */
export function formatLjson(faces: Landmarks[]): string {
  const groups = faces.map((face, i) => [i === 0 ? face.scheme : `${face.scheme}_${i + 1}`, groupOf(face)]);
  return `${JSON.stringify({ version: 3, comment: GRID_STATEMENTS.upright, groups: Object.fromEntries(groups) })}\n`;
}
