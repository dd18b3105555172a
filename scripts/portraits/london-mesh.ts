import { valueAt, type Picture } from '../../src/core/image/texture.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { distance, pointAt, type Point, type Shape } from '../../src/core/shapes/shape.ts';
import { alongCurve, between, resampled } from '../../src/core/synthesis/portraits/curves.ts';
import {
  CANVAS,
  GROUPS,
  placesOf,
  pointsOf,
  shapeOf,
  type Group,
} from '../../src/core/synthesis/portraits/portrait.ts';

// The numbers in this file are points of the Face Research Lab London Set's 189-point template.
export const LONDON_POINTS = 189;

const LIDS = [
  { upper: [18, 19, 20, 21, 22], lower: [18, 28, 29, 30, 22] },
  { upper: [23, 24, 25, 26, 27], lower: [23, 31, 32, 33, 27] },
];
/** Where a lid's five mesh points lie on its curve; the second and fourth are labels. */
const ALONG_LID = [0.6, 1.3, 2, 2.7, 3.4];
const FRINGE_LEVELS = 100;
const CREASES = span(34, 43);
const UNDER_BROWS = [...span(83, 86), 76, 77];
const NOSE = [52, 58, 54, 60, 61, 62, 63, 66, 67, 68];
const CHEEKS = [45, 48, 165, 168, 160, 163, 176, 178];

/** iBUG's 68 points, as places on the template's curves. */
export function labelsOf(london: Shape): Point[] {
  const at = (...points: number[]): Point[] => placesOf(london, points);
  const mid = (a: number, b: number, share = 0.5): Point =>
    between(pointAt(london, a), pointAt(london, b), share);
  // The template ends a brow at its lower corner, iBUG nearer its upper one.
  const browHead = (corner: number, below: number, above: number): Point => {
    const [end, low, high] = at(corner, below, above) as [Point, Point, Point];
    return { x: end.x + 0.6 * (high.x - low.x), y: end.y + 0.6 * (high.y - low.y) };
  };
  const leftJaw = resampled(at(109, 110, 111, 125, 126, 127, 128, 129), 9);
  const rightJaw = resampled(at(129, 130, 131, 132, 133, 114, 113, 112), 9);
  const eyes = LIDS.flatMap(({ upper, lower }) => [
    ...[0, ALONG_LID[1]!, ALONG_LID[3]!, 4].map((t) => alongCurve(at(...upper), t)),
    ...[ALONG_LID[3]!, ALONG_LID[1]!].map((t) => alongCurve(at(...lower), t)),
  ]);
  return [
    ...leftJaw,
    ...rightJaw.slice(1),
    ...resampled([...at(...span(71, 75)), browHead(76, 84, 74)], 5),
    ...resampled([browHead(77, 85, 79), ...at(...span(78, 82))], 5),
    ...resampled(
      [between(mid(50, 56), mid(51, 57), 0.4), between(mid(54, 60), pointAt(london, 55), 0.15)],
      4,
    ),
    mid(63, 64, 0.6),
    between(mid(64, 170, 0.8), pointAt(london, 179), 0.25),
    between(pointAt(london, 55), mid(170, 172)),
    between(mid(69, 172, 0.8), pointAt(london, 182), 0.25),
    mid(68, 69, 0.6),
    ...eyes,
    ...at(...span(87, 93)),
    ...[4.8, 3.75, 3, 2.25, 1.2].map((t) => alongCurve(at(87, 104, 105, 106, 107, 108, 93), t)),
    mid(87, 94, 0.35),
    ...at(95, 96, 97),
    mid(93, 98, 0.35),
    ...at(102, 101, 100),
  ];
}

/** Hair over the forehead cannot be aligned, and leaves a stain on every face that its mode touches. */
export function hasFringe(london: Shape, photo: Picture): boolean {
  const green = (a: number, b: number): number => {
    const { x, y } = between(pointAt(london, a), pointAt(london, b));
    return valueAt(photo, x, y, 1);
  };
  const forehead = [
    green(73, 137),
    green(74, 138),
    green(76, 139),
    green(77, 139),
    green(79, 140),
    green(80, 141),
  ];
  // A difference, since a ratio takes the shading on dark skin for hair.
  return (green(45, 165) + green(48, 168)) / 2 - Math.min(...forehead) > FRINGE_LEVELS;
}

function isBackdrop(photo: Picture, { x, y }: Point): boolean {
  const colour = [0, 1, 2].map((channel) => valueAt(photo, x, y, channel));
  return Math.min(...colour) > 140 && colour[0]! - colour[2]! < 12;
}

/** The template has no points on the hair's outline, so walk outward from the hairline to the grey backdrop. */
function crownOf(photo: Picture, hairline: Point[], centre: Point, unit: number): Point[] {
  const starts = resampled(hairline, pointsOf('crown').length);
  const outward = (start: Point, reach: number): Point =>
    between(centre, start, 1 + reach / distance(centre, start));
  const reaches = starts.map((start, i) => {
    const height = Math.sin((Math.PI * i) / (starts.length - 1));
    let reach = (0.08 + 0.16 * height) * unit;
    // One grey spot may be a shine or a parting.
    const isOutside = (): boolean =>
      [2, 6, 11].every((more) => isBackdrop(photo, outward(start, reach + more)));
    while (reach < (0.17 + 0.36 * height) * unit && !isOutside()) reach++;
    return reach;
  });
  return starts.map((start, i) => {
    const reach = reaches[i]!;
    const around = ((reaches[i - 1] ?? reach) + (reaches[i + 1] ?? reach)) / 2;
    return outward(start, Math.min(reach, (reach + around) / 2));
  });
}

/** The whole portrait mesh in a photograph. `fromFace` takes face units to its pixels. */
export function meshOf(london: Shape, photo: Picture, fromFace: (point: Point) => Point): Shape {
  const at = (...points: number[]): Point[] => placesOf(london, points);
  const labels = labelsOf(london);
  const unit = distance(labels[36]!, labels[45]!);
  const origin = fromFace({ x: 0, y: 0 });
  const moved = (point: Point, x: number, y: number): Point => {
    const to = fromFace({ x, y });
    return { x: point.x + to.x - origin.x, y: point.y + to.y - origin.y };
  };
  const onLid = (lid: number[]): Point[] => ALONG_LID.map((t) => alongCurve(at(...lid), t));
  const hairline = at(...span(134, 144));
  const neck = [
    between(pointAt(london, 145), labels[5]!, -0.05),
    between(pointAt(london, 157), labels[11]!, -0.05),
  ];
  const reach = (CANVAS.side - 3) / 2 / CANVAS.pixelsPerUnit;
  const steps = [-1, -0.5, 0, 0.5];
  const groups: Record<Group, Point[]> = {
    labels,
    lids: LIDS.flatMap(({ upper, lower }) =>
      [upper, lower].flatMap((lid) => onLid(lid).filter((_, i) => i % 2 === 0)),
    ),
    lashes: LIDS.flatMap(({ upper }) => onLid(upper).map((point) => moved(point, 0, -0.026))),
    innerLips: at(94, 98, 99, 103),
    skin: [
      ...at(...CREASES).map((point) => moved(point, 0, -0.025)),
      ...at(...UNDER_BROWS, ...NOSE, ...CHEEKS),
    ],
    hairline,
    crown: crownOf(photo, hairline, labels[27]!, unit),
    ears: at(...span(115, 124)),
    neck: [...neck, moved(neck[0]!, -0.02, 0.2), moved(neck[1]!, 0.02, 0.2)],
    chest: [-3, -2, -1, 0, 1, 2, 3].map((i) => fromFace({ x: 0.33 * i, y: 1.5 - 0.025 * i * i })),
    border: steps
      .flatMap((t) => [
        [t, -1],
        [1, t],
        [-t, 1],
        [-1, -t],
      ])
      .map(([x, y]) => fromFace({ x: reach * x!, y: reach * y! + CANVAS.centre.y })),
  };
  return shapeOf(GROUPS.flatMap((group) => groups[group]));
}
