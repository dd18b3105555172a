import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { decodedFrames } from '../../src/worker/decoded-frames.ts';

const context = { signal: new AbortController().signal, progress() {}, reading: (_file, read) => read() };
const frames = Array.from({ length: 500 }, (_, frame) => ({ media: { path: import.meta.filename, frame } }));

/** The most pictures that waited for a slow reader. */
async function mostAhead(length: number) {
  let [read, taken, most] = [0, 0, 0];
  const decode = async ({ frame }) => {
    expect(frame).toBe(read++);
    return { pixels: { length } };
  };
  for await (const { frame } of decodedFrames(frames, context, decode)) {
    expect(frame).toBe(frames[taken++]);
    await turn();
    most = Math.max(most, read - taken);
  }
  expect(taken).toBe(frames.length);
  return most;
}

test('pictures are decoded in order, and far fewer large ones than small ones wait in memory', async () => {
  const [small, large] = [await mostAhead(300_000), await mostAhead(48_000_000)];
  expect(large).toBeGreaterThan(1);
  expect(small).toBeGreaterThan(3 * large);
});
