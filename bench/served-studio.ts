import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import type { Api } from '../src/main/api/router.ts';
import { LAUNCHER } from './command.ts';

export interface ServedStudio extends AsyncDisposable {
  address: string;
  api: TRPCClient<Api>;
}

/** The built `lineament serve`. */
export async function serveStudio(library: string): Promise<ServedStudio> {
  const server = spawn(process.execPath, [LAUNCHER, 'serve', '--library', library], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(server, 'close');
  for await (const address of createInterface(server.stdout)) {
    const url = new URL(address);
    const headers = { Authorization: `Bearer ${url.searchParams.get('token')}` };
    return {
      address,
      api: createTRPCClient<Api>({ links: [httpLink({ url: new URL('/api/trpc', url), headers })] }),
      async [Symbol.asyncDispose]() {
        server.kill();
        await ended;
      },
    };
  }
  throw new Error('`lineament serve` ended without an address. Is it built?');
}
