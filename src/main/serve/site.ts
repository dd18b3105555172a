import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { NONCE, secureHeaders, type SecureHeadersVariables } from 'hono/secure-headers';
import { packageRoot } from '../installation.ts';

/** The build leaves this in the page wherever each response's nonce belongs. */
export const NONCE_PLACEHOLDER = 'LINEAMENT_NONCE';

export type Handler = (request: Request) => Response | Promise<Response>;

/** Serves the studio's pages and its API under one content policy. The desktop app and `serve` both mount it. */
export function createSite(api: Handler): Handler {
  const root = join(packageRoot(), 'out', 'renderer');
  const site = new Hono<{ Variables: SecureHeadersVariables }>();
  site.use(
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: 'DENY',
      contentSecurityPolicy: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'", NONCE],
        imgSrc: ["'self'", 'data:'],
        connectSrc: ["'self'"],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
      },
    }),
  );
  site.all('/api/*', async (context) => api(context.req.raw));
  site.get('/', async (context) => {
    const page = await readFile(join(root, 'index.html'), 'utf8');
    context.header('Cache-Control', 'no-store');
    return context.html(page.replaceAll(NONCE_PLACEHOLDER, context.get('secureHeadersNonce')!));
  });
  site.get('/assets/*', serveStatic({ root }));
  return (request) => site.fetch(request);
}
