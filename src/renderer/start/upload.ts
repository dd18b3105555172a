import pMap from 'p-map';
import { UPLOAD_ROUTE } from '../../contracts/file-choice.ts';
import { callBackend } from '../api/client.ts';
import type { NamedFile } from './dropped-files.ts';

/** A browser opens six connections to a host, and the window needs some of them. */
const CONCURRENT_UPLOADS = 3;

/** Copies files into the library's folder, all or none, and gives the paths of the topmost. */
export async function upload(
  files: readonly NamedFile[],
  signal: AbortSignal,
  onCopied: (files: number) => void,
): Promise<string[]> {
  const route = `${UPLOAD_ROUTE}/${crypto.randomUUID()}`;
  const failure = new AbortController();
  const stopped = AbortSignal.any([signal, failure.signal]);
  let copied = 0;
  const copy = async ({ name, file }: NamedFile): Promise<void> => {
    await callBackend(`${route}?${new URLSearchParams({ name })}`, {
      method: 'PUT',
      body: file,
      signal: stopped,
    });
    onCopied(++copied);
  };
  try {
    await pMap(files, copy, { concurrency: CONCURRENT_UPLOADS });
  } catch (error) {
    failure.abort();
    await callBackend(route, { method: 'DELETE' });
    throw error;
  }
  const folder = (await (await callBackend(route, { method: 'POST' })).json()) as string;
  return [...new Set(files.map(({ name }) => `${folder}/${name.split('/')[0]}`))];
}
