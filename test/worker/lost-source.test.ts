import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodedFrames } from '../../src/worker/decoded-frames.ts';
import { scratch } from '../support/scratch.ts';

test('one missing picture is a fault of that frame, but a folder that goes away ends the job', async () => {
  const folder = scratch({ 'a.pgm': Buffer.concat([Buffer.from('P5 8 8 255\n'), Buffer.alloc(64)]) });
  const context = { signal: new AbortController().signal, progress() {}, reading: (_file, read) => read() };
  const decode = (name: string) =>
    Array.fromAsync(decodedFrames([{ media: { path: join(folder, name) } }], context));
  expect(await decode('a.pgm')).toMatchObject([{ image: { width: 8 } }]);
  expect(await decode('b.pgm')).toMatchObject([{ fault: expect.any(String) }]);
  rmSync(folder, { recursive: true });
  await expect(decode('b.pgm')).rejects.toThrow('a.pgm went away');
});
