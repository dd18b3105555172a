import { existsSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startLineament } from '../../support/built-app.ts';
import { scratch } from '../../support/scratch.ts';

const CALL = `/api/trpc/files.list?input=${encodeURIComponent('{"kind":"folder"}')}`;

async function serve(...args: string[]) {
  const server = startLineament(['serve', '--library', join(scratch(), 'library'), ...args]);
  const address = await server.address();
  // Unlike fetch, node:http sends whatever Host it is given.
  const ask = (path: string, headers = {}) =>
    new Promise<{ status?: number; headers: any; body: string }>((resolve, reject) => {
      get({ host: address.hostname, port: address.port, path, headers }, (response) => {
        text(response).then(
          (body) => resolve({ status: response.statusCode, headers: response.headers, body }),
          reject,
        );
      }).on('error', reject);
    });
  return { ...server, address, ask, token: address.searchParams.get('token')! };
}

test('the API answers only with the token, under a loopback name, to its own pages', async () => {
  const { address, ask, token } = await serve();
  const authorization = `Bearer ${token}`;
  const status = async (headers: object, path = CALL) => (await ask(path, headers)).status;
  expect(address.hostname).toBe('127.0.0.1');
  expect(token).toMatch(/^[0-9a-f]{48}$/);

  expect(await status({ authorization })).toBe(200);
  expect(await status({ authorization, origin: address.origin })).toBe(200);
  expect(await status({}, `${CALL}&token=${token}`)).toBe(200);
  const tunnel = { host: 'localhost:9999', origin: 'http://localhost:9999' };
  expect(await status({ authorization, ...tunnel })).toBe(200);

  expect(await status({})).toBe(401);
  expect(await status({}, '/api/frames/1/picture')).toBe(401);
  expect(await status({ authorization: `Bearer ${'0'.repeat(48)}` })).toBe(401);
  expect(await status({ authorization: authorization.slice(0, -1) })).toBe(401);
  for (const host of ['lab.example', `127.0.0.1.example:${address.port}`, 'localhost.example']) {
    expect(await status({ authorization, host })).toBe(403);
    expect(await status({ host }, '/')).toBe(403);
  }
  for (const origin of ['http://lab.example', 'null', 'http://127.0.0.1:1']) {
    expect(await status({ authorization, origin })).toBe(403);
  }
});

test('the page has a strict policy with a fresh nonce, and no file outside it is served', async () => {
  const { ask, token } = await serve();
  const [page, again] = [await ask('/'), await ask('/')];
  const policy = page.headers['content-security-policy'];
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toContain('unsafe');
  expect(page.body).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)![1]}"`);
  expect(again.headers['content-security-policy']).not.toBe(policy);
  expect(page.headers['referrer-policy']).toBe('no-referrer');
  expect(page.body).not.toContain(token);
  for (const path of ['/assets/../../main/cli.js', '/assets/..%2f..%2fmain%2fcli.js', '/package.json']) {
    expect((await ask(path)).status).toBe(404);
  }
});

test('a port that is taken gets one clear line, and a stopped server gives its port back', async () => {
  const first = await serve();
  const { port } = first.address;
  const refused = await startLineament(['serve', '--library', scratch(), '--port', port]).ended;
  expect(refused.code).toBe(1);
  expect(refused.stderr.trim().split('\n')).toEqual([expect.stringContaining(`Port ${port} is taken`)]);

  first.child.kill('SIGINT');
  expect((await first.ended).code).toBe(0);
  const second = await serve('--port', port);
  expect(second.address.port).toBe(port);
  expect(second.token).not.toBe(first.token);
});

test('a port that is no number is refused', async () => {
  const { code, stderr } = await startLineament(['serve', '--library', scratch(), '--port', '80a']).ended;
  expect(code).toBe(1);
  expect(stderr).toContain('whole number');
});

test('a library returns to its port, and takes another while that is in use', async () => {
  const start = (library: string) => startLineament(['serve', '--library', library]);
  const library = scratch();
  const first = start(library);
  const { port } = await first.address();
  expect((await start(library).address()).port).not.toBe(port);
  first.child.kill();
  await first.ended;
  expect((await start(library).address()).port).toBe(port);
});

test('a ~ that the shell left in --library is the home folder, as it is for other commands', async () => {
  const home = scratch();
  await startLineament(['serve', '--library=~/lab'], { HOME: home, USERPROFILE: home }).address();
  expect(existsSync(join(home, 'lab', 'library.sqlite'))).toBe(true);
});
