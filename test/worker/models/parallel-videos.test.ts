import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Frame } from '../../../src/core/records/frame.ts';
import { mapVideosInParallel } from '../../../src/worker/models/parallel-videos.ts';

/** A length of 0 stands for a photo. */
function framesOf(lengths: number[]): Frame[] {
  return lengths.flatMap((length, file) =>
    Array.from({ length: length || 1 }, (_, frame) => ({
      name: `${file}:${frame}`,
      media: { path: `/${file}`, frame: length ? frame : undefined },
      faces: [],
    })),
  );
}

async function* listed(frames: Frame[], fault?: Error) {
  yield* frames;
  if (fault) throw fault;
}

test('results keep their order, and no slot has two parts at once', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(60), { maxLength: 8 }),
      fc.integer({ min: 1, max: 4 }),
      async (lengths, slots) => {
        const frames = framesOf(lengths);
        const busy = new Set<number>();
        const results = mapVideosInParallel(listed(frames), slots, async function* (part, slot) {
          expect(busy).not.toContain(slot);
          busy.add(slot);
          for await (const { name } of part.frames) yield await setImmediate(name);
          busy.delete(slot);
        });
        expect(await Array.fromAsync(results)).toEqual(frames.map(({ name }) => name));
      },
    ),
    { numRuns: 30 },
  );
});

test('a later video is worked on while the first is unfinished', async () => {
  const secondDone = Promise.withResolvers<void>();
  const results = mapVideosInParallel(listed(framesOf([500, 500])), 2, async function* (part, slot) {
    if (slot === 0) await secondDone.promise;
    yield* part.frames;
    secondDone.resolve();
  });
  expect(await Array.fromAsync(results)).toHaveLength(1000);
});

test('a failure of the listing, or of a later slot, reaches the reader', async () => {
  const frames = framesOf([40, 40]);
  const unlisted = mapVideosInParallel(listed(frames, new Error('listing')), 2, (part) => part.frames);
  await expect(Array.fromAsync(unlisted)).rejects.toThrow('listing');
  const failing = mapVideosInParallel(listed(frames), 2, (part, slot) =>
    slot ? listed([], new Error('slot')) : part.frames,
  );
  await expect(Array.fromAsync(failing)).rejects.toThrow('slot');
});
