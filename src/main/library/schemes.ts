import { randomBytes } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import {
  newestVersion,
  ownScheme,
  type ListedScheme,
  type OwnScheme,
  type SchemeContent,
} from '../../core/shapes/own-scheme.ts';
import { attachSchemeStore } from '../../core/shapes/schemes.ts';
import type { Connection } from './database.ts';
import type { Library } from './library.ts';

function parsed(definition: string): OwnScheme {
  return JSON.parse(definition) as OwnScheme;
}

/** Lets `schemeById` find the library's schemes until the result is called. */
export function attachSchemes(library: Connection): () => void {
  const unknown = 'SELECT definition FROM schemes WHERE id NOT IN (SELECT value FROM json_each(?))';
  return attachSchemeStore((known) => library.values<string>(unknown, JSON.stringify(known)).map(parsed));
}

/** Every version, newest first. */
export function listSchemes(library: Library): ListedScheme[] {
  const families = new Set<string>();
  return library
    .rows<{ definition: string; retired: number }>(
      `SELECT definition, retired FROM schemes ORDER BY definition ->> '$.version' DESC, rowid DESC`,
    )
    .map(({ definition, retired }) => {
      const scheme = parsed(definition);
      const current = !retired && !families.has(scheme.family);
      families.add(scheme.family);
      return { scheme, current };
    });
}

/** Gives the id that new labels take in place of a scheme's: that of its newest version, or else its own. */
export function newestVersions(library: Library): (schemeId: string) => string {
  const listed = listSchemes(library);
  return (schemeId) => newestVersion(listed, schemeId);
}

function store(library: Library, scheme: OwnScheme): void {
  const insert = 'INSERT INTO schemes (id, definition) VALUES (?, ?) ON CONFLICT DO NOTHING';
  library.run(insert, scheme.id, JSON.stringify(scheme));
}

function versionId(title: string, version: number): string {
  const words = title
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return `${words?.join('-').slice(0, 24) ?? 'scheme'}-v${version}-${randomBytes(4).toString('hex')}`;
}

/** Adds a scheme, or the next version of `family`. */
export function saveScheme(library: Library, content: SchemeContent, family?: string): OwnScheme {
  return library.write(() => {
    const listed = listSchemes(library);
    const { title, keys } = content;
    if (listed.some(({ scheme, current }) => current && scheme.title === title && scheme.family !== family))
      throw new InputError(`There is already a scheme "${title}". Choose another name.`);
    const last = listed.find(({ scheme }) => scheme.family === family)?.scheme;
    if (family && !last) throw new InputError(`The library has no scheme ${family}.`);
    const version = (last?.version ?? 0) + 1;
    const id = versionId(title, version);
    const scheme = { ...content, id, family: family ?? id, version, pointCount: keys.length };
    store(library, scheme);
    return scheme;
  });
}

/** It is no longer offered. Whatever was made with it still works. */
export function retireScheme(library: Library, family: string): void {
  library.write(() =>
    library.run(`UPDATE schemes SET retired = 1 WHERE definition ->> '$.family' = ?`, family),
  );
}

/** A colleague's schemes must arrive before the labels that use them. */
export function mergeSchemes(library: Library, other: Connection): void {
  const theirs = other.values<string>('SELECT definition FROM schemes ORDER BY rowid');
  library.write(() => theirs.forEach((definition) => store(library, ownScheme.parse(parsed(definition)))));
}
