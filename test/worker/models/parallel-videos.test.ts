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

test('results keep their order, and no lane has two parts at once', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(60), { maxLength: 8 }),
      fc.integer({ min: 1, max: 4 }),
      async (lengths, lanes) => {
        const frames = framesOf(lengths);
        const busy = new Set<number>();
        const results = mapVideosInParallel(listed(frames), lanes, async function* (part, lane) {
          expect(busy).not.toContain(lane);
          busy.add(lane);
          for await (const { name } of part.frames) yield await setImmediate(name);
          busy.delete(lane);
        });
        expect(await Array.fromAsync(results)).toEqual(frames.map(({ name }) => name));
      },
    ),
    { numRuns: 30 },
  );
});

test('a later video is worked on while the first is unfinished', async () => {
  const secondDone = Promise.withResolvers<void>();
  const results = mapVideosInParallel(listed(framesOf([500, 500])), 2, async function* (part, lane) {
    if (lane === 0) await secondDone.promise;
    yield* part.frames;
    secondDone.resolve();
  });
  expect(await Array.fromAsync(results)).toHaveLength(1000);
});

test('a failure of the listing, or of a later lane, reaches the reader', async () => {
  const frames = framesOf([40, 40]);
  const unlisted = mapVideosInParallel(listed(frames, new Error('listing')), 2, (part) => part.frames);
  await expect(Array.fromAsync(unlisted)).rejects.toThrow('listing');
  const failing = mapVideosInParallel(listed(frames), 2, (part, lane) =>
    lane ? listed([], new Error('lane')) : part.frames,
  );
  await expect(Array.fromAsync(failing)).rejects.toThrow('lane');
});
