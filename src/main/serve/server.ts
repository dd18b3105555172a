import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { InputError } from '../../core/errors.ts';
import { openBackend } from '../api/backend.ts';
import { loopbackOnly, requireToken } from './guards.ts';
import { createSite } from './site.ts';
import { withUploads } from './uploads.ts';

const HOST = '127.0.0.1';

async function listen(port: number): Promise<Server> {
  // A dropped video may take any time to come through a tunnel.
  const server = createServer({ requestTimeout: 0 }).listen(port, HOST);
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    const state = code === 'EADDRINUSE' ? 'is taken' : 'is reserved';
    throw new InputError(
      `Port ${port} ${state}. Give another with --port, or leave it out to get a free one.`,
    );
  }
}

/** A browser keeps preferences and unsaved edits for each port, so a library returns to its own if that is free. */
function listenAsUsual(libraryDir: string): Promise<Server> {
  const usual = 20_000 + (createHash('sha256').update(libraryDir).digest().readUInt32BE() % 10_000);
  return listen(usual).catch(() => listen(0));
}

/** Serves the studio on loopback until the process is told to stop. Port 0 is any free port. */
export async function serveStudio(libraryDir: string, port?: number): Promise<void> {
  // The port comes first: opening the library resumes its interrupted jobs.
  const server = await (port === undefined ? listenAsUsual(libraryDir) : listen(port));
  try {
    const backend = openBackend(libraryDir);
    const token = randomBytes(24).toString('hex');
    const api = withUploads(libraryDir, (request) => backend.fetch(request));
    const site = loopbackOnly(createSite(requireToken(token, api)));
    const listener = getRequestListener(site, { overrideGlobalObjects: false });
    server.on('request', (request, response) => void listener(request, response));
    const stopped = new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
    });
    console.error(`Serving the library in ${libraryDir}. Open this address in a browser; Ctrl+C stops it.`);
    console.log(`http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`);
    await stopped;
    server.close().closeAllConnections();
    await backend.close();
  } finally {
    server.close();
  }
}
