import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UPLOAD_LIMITS, UPLOAD_ROUTE } from '../../../src/contracts/file-choice.ts';
import { withUploads } from '../../../src/main/serve/uploads.ts';
import { scratch } from '../../support/scratch.ts';

function uploader(library = scratch(), id: string = randomUUID()) {
  const handle = withUploads(library, () => new Response('the API'));
  const url = `http://localhost${UPLOAD_ROUTE}/${id}`;
  return {
    library,
    id,
    put: (name: string, body = 'abc', bytes = body.length) =>
      handle(
        new Request(`${url}?${new URLSearchParams({ name })}`, {
          method: 'PUT',
          body,
          headers: { 'content-length': String(bytes) },
        }),
      ),
    ask: (method: string) => handle(new Request(url, { method })),
    files: () => readdirSync(library, { recursive: true, withFileTypes: true }).filter((one) => one.isFile()),
  };
}

test('files keep their names and bytes, and a finished upload can be neither changed nor given up', async () => {
  const { put, ask } = uploader();
  await put('é & 100%/a+b #1.pts', 'first');
  await put('empty', '');
  expect((await put('é & 100%/a+b #1.pts', 'second')).ok).toBe(false);
  const folder = await (await ask('POST')).json();
  await put('é & 100%/a+b #1.pts', 'third');
  await ask('DELETE');
  expect(readFileSync(join(folder, 'é & 100%/a+b #1.pts'), 'utf8')).toBe('first');
  expect(readFileSync(join(folder, 'empty'), 'utf8')).toBe('');
  expect(await (await ask('GET')).text()).toBe('the API');
});

test.each(['', '../x', 'a/../../x', '/x', 'a//b', 'a/.', '..\\x', 'a\0b', `${'a/'.repeat(32)}b`])(
  'the name %j is refused',
  async (name) => {
    const { put, files } = uploader();
    expect((await put(name)).status).toBe(400);
    expect(files()).toEqual([]);
  },
);

test('an id that is no UUID, and a file past the limit, are refused', async () => {
  expect((await uploader(scratch(), '..%2Fmodels').put('a')).status).toBe(400);
  const { put, files } = uploader();
  expect(await (await put('long.mp4', 'a', UPLOAD_LIMITS.bytes + 1)).text()).toMatch(/long\.mp4.*50 GB/);
  expect(files()).toEqual([]);
});

test('uploads that were given up or abandoned leave nothing', async () => {
  const library = scratch();
  const [givenUp, abandoned, slow, finished] = Array.from({ length: 4 }, () => uploader(library));
  for (const [name, { put }] of Object.entries({ givenUp, abandoned, slow, finished })) await put(name);
  utimesSync(join(library, 'dropped', `${abandoned.id}.partial`), 0, 0);
  await givenUp.ask('DELETE');
  await finished.ask('POST');
  expect(new Set(finished.files().map(({ name }) => name))).toEqual(new Set(['finished', 'slow']));
});
