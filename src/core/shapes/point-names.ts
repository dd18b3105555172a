import { span, type Scheme } from './scheme.ts';

const LIDS = ['upper outer lid', 'upper inner lid', 'inner corner', 'lower inner lid', 'lower outer lid'];

function run(first: number, names: string[]): [number, string][] {
  return names.map((name, i) => [first + i, name]);
}

/** The points of `face68` that are a feature of the face, not just a place along a line. */
const FEATURES = new Map([
  ...run(8, ['chin']),
  ...run(17, ['left brow outer end']),
  ...run(21, ['left brow inner end', 'right brow inner end']),
  ...run(26, ['right brow outer end', 'nose root']),
  ...run(30, [
    'nose tip',
    'left nose wing',
    'left nostril',
    'below the nose',
    'right nostril',
    'right nose wing',
  ]),
  ...run(
    36,
    ['outer corner', ...LIDS].map((place) => `left eye ${place}`),
  ),
  ...run(
    42,
    [LIDS[2], LIDS[1], LIDS[0], 'outer corner', LIDS[4], LIDS[3]].map((place) => `right eye ${place}`),
  ),
  ...run(48, ['left mouth corner', 'upper lip left', 'upper lip left peak', 'upper lip centre']),
  ...run(52, ['upper lip right peak', 'upper lip right', 'right mouth corner', 'lower lip far right']),
  ...run(56, ['lower lip right', 'lower lip centre', 'lower lip left', 'lower lip far left']),
  ...run(60, ['left inner mouth corner', 'inner upper lip left', 'inner upper lip centre']),
  ...run(63, ['inner upper lip right', 'right inner mouth corner', 'inner lower lip right']),
  ...run(66, ['inner lower lip centre', 'inner lower lip left']),
]);

/** A name for every point: its own, its feature's, its place on a line, or else its number. */
export function pointNames({ pointCount, names, face68, parts }: Scheme): string[] {
  return span(0, pointCount - 1).map((point) => {
    const named = names?.[point] ?? FEATURES.get(face68?.[point] ?? -1);
    if (named) return named;
    const part = parts.find(({ points }) => points.includes(point));
    if (!part) return `point ${point}`;
    return part.points.length === 1 ? part.name : `${part.name} ${part.points.indexOf(point) + 1}`;
  });
}

const knownNames = new WeakMap<Scheme, string[]>();

/** A point's name with its number. */
export function pointTitle(scheme: Scheme, point: number): string {
  if (!knownNames.has(scheme)) knownNames.set(scheme, pointNames(scheme));
  const name = knownNames.get(scheme)![point];
  return !name || name === `point ${point}` ? `point ${point}` : `${name} (${point})`;
}
