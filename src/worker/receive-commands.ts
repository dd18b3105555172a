import type { Readable } from 'node:stream';
import { deserialize } from 'node:v8';
import type { Command } from '../contracts/protocol.ts';

/** Reads what main's `sendCommand` writes. */
export function receiveCommands(pipe: Readable, obey: (command: Command) => void): void {
  const take = (count: number): Buffer | undefined => {
    const bytes = pipe.read(count) as Buffer | null;
    // A stream that has ended gives whatever is left.
    return bytes?.length === count ? bytes : undefined;
  };
  let length: number | undefined;
  pipe.on('readable', () => {
    while ((length ??= take(4)?.readUInt32BE())) {
      const bytes = take(length);
      if (!bytes) return;
      length = undefined;
      obey(deserialize(bytes) as Command);
    }
  });
}
