import { setImmediate } from 'node:timers/promises';

const BUSY_MS = 10;
let lastYieldAt = 0;

/** Lets waiting requests run during long synchronous work, at most once in every `BUSY_MS`. */
export async function yieldToEventLoop(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (performance.now() - lastYieldAt < BUSY_MS) return;
  await setImmediate();
  lastYieldAt = performance.now();
}
