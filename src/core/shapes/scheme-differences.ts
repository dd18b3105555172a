import { firstNames } from '../wording.ts';
import type { SchemeContent } from './custom-scheme.ts';

const NAMES_SHOWN = 8;

/** What one version of a scheme has that another does not, in phrases. */
export function schemeDifferences(one: SchemeContent, other: SchemeContent): string[] {
  const shared = one.keys.filter((key) => other.keys.includes(key));
  const place = (scheme: SchemeContent, key: string): number => scheme.keys.indexOf(key);
  const nameOf = (key: string): string => one.names[place(one, key)]!;
  const keysAt = ({ keys }: SchemeContent, points: readonly number[] = []): string[] =>
    points.map((point) => keys[point]!).filter((key) => shared.includes(key));
  const differs = (aspect: (scheme: SchemeContent) => unknown): boolean =>
    JSON.stringify(aspect(one)) !== JSON.stringify(aspect(other));
  const listing = (heading: string, keys: string[]): string | false =>
    keys.length > 0 &&
    `${heading} ${firstNames(
      keys.map((key) => `"${nameOf(key)}"`),
      NAMES_SHOWN,
    )}`;
  return [
    one.title !== other.title && `is called "${one.title}"`,
    listing(
      'has',
      one.keys.filter((key) => !shared.includes(key)),
    ),
    listing(
      'uses the names',
      shared.filter((key) => differs((scheme) => scheme.names[place(scheme, key)])),
    ),
    differs(({ keys }) => keys.filter((key) => shared.includes(key))) && 'has its own order of points',
    differs((scheme) => scheme.parts.map((part) => [part.name, part.closed, keysAt(scheme, part.points)])) &&
      'has its own lines',
    differs((scheme) =>
      shared.map((key) => keysAt(scheme, scheme.mirror && [scheme.mirror[place(scheme, key)]!])),
    ) && 'has its own mirror pairs',
    differs((scheme) => [keysAt(scheme, scheme.eyeCorners), keysAt(scheme, scheme.mouthCorners)]) &&
      'has its own corners',
    differs((scheme) =>
      shared.map((key) => scheme.template.slice(2 * place(scheme, key), 2 * place(scheme, key) + 2)),
    ) && 'has its own template',
  ].filter((phrase) => phrase !== false);
}
