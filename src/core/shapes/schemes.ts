import { InputError } from '../errors.ts';
import { databaseSchemes } from './database-schemes.ts';
import { eyes14, face49, face68, imm58, muct76 } from './face-schemes.ts';
import { span, type Scheme } from './scheme.ts';
import { selectPoints, type Shape } from './shape.ts';

export const MAX_POINTS = 1000;

const exchangedSchemes: readonly Scheme[] = [face68, face49, eyes14, muct76, imm58];
export const namedSchemes: readonly Scheme[] = [...exchangedSchemes, ...databaseSchemes];

/** The scheme to assume when a file gives only a number of points. */
export function schemeIdForCount(count: number): string {
  const named = [...exchangedSchemes, ...databaseSchemes.filter(({ id }) => id === 'wflw98')];
  return named.find((scheme) => scheme.pointCount === count)?.id ?? `points${count}`;
}

/** A named scheme, or `pointsN`: N points of unknown meaning. */
export function schemeById(id: string): Scheme {
  const named = namedSchemes.find((scheme) => scheme.id === id);
  if (named) return named;
  const count = Number(/^points([1-9]\d*)$/.exec(id)?.[1]);
  if (count <= MAX_POINTS) return { id, title: `${count} points`, pointCount: count, parts: [] };
  const ids = namedSchemes.map((scheme) => scheme.id).join(', ');
  throw new InputError(
    `Unknown scheme "${id}". Use ${ids}, or pointsN for N points (at most ${MAX_POINTS}).`,
  );
}

/** For each point of `to`, the point of `from` at the same place, or -1. Undefined if they share none. */
export function pointMapping(from: Scheme, to: Scheme): number[] | undefined {
  const bothMapped = from.face68 && to.face68;
  if (from.id === to.id || (!bothMapped && from.pointCount === to.pointCount)) {
    return span(0, to.pointCount - 1);
  }
  if (!bothMapped) return undefined;
  const mapping = to.face68!.map((point) => (point < 0 ? -1 : from.face68!.indexOf(point)));
  return mapping.some((point) => point >= 0) ? mapping : undefined;
}

/** Converts shapes of any scheme into `to`, leaving unmapped points missing; undefined if none maps. */
export function converterTo(to: Scheme): (shape: Shape, schemeId: string) => Shape | undefined {
  const mappings = new Map<string, number[] | undefined>();
  return (shape, schemeId) => {
    if (!mappings.has(schemeId)) mappings.set(schemeId, pointMapping(schemeById(schemeId), to));
    const mapping = mappings.get(schemeId);
    return mapping && selectPoints(shape, mapping);
  };
}
