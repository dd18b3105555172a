import { setImmediate } from 'node:timers/promises';

const BUSY_MS = 10;
let lastYieldAt = 0;

/** Lets other requests through, if they have waited long enough. */
export async function yieldToEventLoop(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (performance.now() - lastYieldAt < BUSY_MS) return;
  await setImmediate();
  lastYieldAt = performance.now();
}
