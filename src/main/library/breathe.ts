import { setImmediate } from 'node:timers/promises';

const BUSY_MS = 10;
let lastBreath = 0;

/** Lets other requests through, if they have waited long enough. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (performance.now() - lastBreath < BUSY_MS) return;
  await setImmediate();
  lastBreath = performance.now();
}
