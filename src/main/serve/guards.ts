import { timingSafeEqual } from 'node:crypto';
import type { Handler } from './site.ts';

/** Any port is allowed, because an SSH tunnel may end on a different one from ours. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function refuse(status: number, reason: string): Response {
  return new Response(`${reason}\n`, { status, headers: { 'Content-Type': 'text/plain; charset=utf-8' } });
}

/** Refuses other host names, which is how DNS rebinding arrives, and requests made by other sites. */
export function loopbackOnly(handler: Handler): Handler {
  return (request) => {
    const host = request.headers.get('host') ?? '';
    const origin = request.headers.get('origin');
    if (!LOOPBACK_HOST.test(host)) return refuse(403, 'Lineament answers only at 127.0.0.1 or localhost.');
    if (origin !== null && origin !== `http://${host}`)
      return refuse(403, 'Other sites may not call Lineament.');
    return handler(request);
  };
}

/**
 * The token comes as a bearer token or, for pictures, in the query. It is never a cookie: a browser
 * would send that to every other port of this host too.
 */
export function requireToken(token: string, handler: Handler): Handler {
  const expected = Buffer.from(token);
  return (request) => {
    const bearer = request.headers.get('authorization')?.replace(/^Bearer /i, '');
    const given = Buffer.from(bearer ?? new URL(request.url).searchParams.get('token') ?? '');
    if (given.length === expected.length && timingSafeEqual(given, expected)) return handler(request);
    return refuse(401, 'Open the whole address that Lineament printed, with its token.');
  };
}
