import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { deserialize, serialize, Serializer } from 'node:v8';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runJob, sendCommand } from '../../../src/main/jobs/worker-process.ts';
import { receiveCommands } from '../../../src/worker/receive-commands.ts';
import { franck } from '../../support/pictures.ts';
import * as fc from 'fast-check';

test('a worker obeys a main process whose V8 writes format 16, as Electron’s does', async () => {
  const header = vi.spyOn(Serializer.prototype, 'writeHeader').mockImplementation(function (
    this: Serializer,
  ) {
    this.writeRawBytes(Buffer.of(0xff, 16));
  });
  onTestFinished(() => header.mockRestore());
  expect(() => deserialize(serialize(1))).toThrow('unsupported version');
  expect(await runJob('picture', { media: { path: franck } })).toMatchObject({ contentType: 'image/jpeg' });
});

test('commands arrive whole and in order however the pipe cuts them, and half of one never does', async () => {
  const sizes = fc.array(fc.nat(20_000), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(sizes, fc.integer({ min: 50, max: 99_999 }), async (counts, step) => {
    const commands = counts.map((count, id) => ({
      id,
      type: 'reply' as const,
      request: id,
      value: new Float64Array(count).fill(id + 0.5),
    }));
    const pipe = new PassThrough();
    for (const command of [...commands, commands[0]]) sendCommand(pipe, command);
    const bytes = (await buffer(pipe.end())).subarray(0, -1);
    const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, i) =>
      bytes.subarray(i * step, (i + 1) * step),
    );
    const source = Readable.from(chunks, { objectMode: false });
    const received = [];
    receiveCommands(source, (command) => received.push(command));
    await finished(source);
    expect(serialize(received).equals(serialize(commands))).toBe(true);
  });
  await fc.assert(property, { numRuns: 15 });
});
