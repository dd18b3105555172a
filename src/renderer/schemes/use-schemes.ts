import { useQuery } from '@tanstack/react-query';
import type { ListedScheme } from '../../core/shapes/custom-scheme.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { registerSchemes, namedSchemes } from '../../core/shapes/schemes.ts';
import { api } from '../api/client.ts';

async function loadSchemes(): Promise<ListedScheme[]> {
  const listed = await api.schemes.list.query();
  registerSchemes(listed.map(({ scheme }) => scheme));
  return listed;
}

/** Every version of the lab's schemes. Once they are here, `schemeById` knows them. */
export function useOwnSchemes(): ListedScheme[] | undefined {
  return useQuery({ queryKey: ['schemes'], queryFn: loadSchemes }).data;
}

/** The schemes to choose from: the lab's own in their newest versions, then the built-in ones. */
export function useSchemes(): Scheme[] {
  const own = (useOwnSchemes() ?? []).filter(({ current }) => current).map(({ scheme }) => scheme);
  return [...own.toSorted((a, b) => a.title.localeCompare(b.title)), ...namedSchemes];
}
