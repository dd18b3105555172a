import type { Writable } from 'node:stream';
import { serialize } from 'node:v8';
import type { Command } from '../../contracts/protocol.ts';

const ELECTRON_FORMAT = 16;
const NODE_FORMAT = 15;

/**
 * Writes a command after its length. Not through Node's own channel: Electron's V8 marks what it serialises with
 * a version that the worker's older V8 refuses, although below 4 GB the two formats differ in nothing else.
 */
export function sendCommand(pipe: Writable, command: Command): void {
  const bytes = serialize(command);
  if (bytes[1] === ELECTRON_FORMAT) bytes[1] = NODE_FORMAT;
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  pipe.cork();
  pipe.write(length);
  pipe.write(bytes);
  pipe.uncork();
}
