import { readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Decoder, Encoder, ExtensionCodec } from '@msgpack/msgpack';
import { InputError } from '../core/errors.ts';
import { ScratchFile } from '../files/staging.ts';
import { reasonOf } from './text.ts';

const BYTES_IN_MEMORY = 1024 * 1024;

// V8's own serialiser leaves native buffers behind faster than they are collected.
const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: 0,
  encode: (value) =>
    value instanceof Float64Array ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
  decode: (bytes) => new Float64Array(new Uint8Array(bytes).buffer),
});
const encoder = new Encoder({ extensionCodec, ignoreUndefined: true });
const decoder = new Decoder({ extensionCodec });

/** This is not the fault of the file being read, so it ends the job. */
export class SpoolFailure extends InputError {}

/**
 * Keeps numbered records (JSON's types and shapes) in a temporary file, so that memory does not grow with their size.
 * Records can also be filed under keys, which do stay in memory.
 */
export class Spool<Item, Key = string> implements Iterable<Item>, Disposable {
  /** Holds where each record starts, and where the last one ends. */
  private readonly offsets = [0];
  /** Holds the bytes that are not yet in the file. */
  private readonly pending = Buffer.allocUnsafeSlow(BYTES_IN_MEMORY);
  private written = 0;
  private scratch: ScratchFile | undefined;
  /** A key's records are chained from its last one: an array for each key would double the memory. */
  private readonly lastOfKey = new Map<Key, number>();
  private readonly previous: number[] = [];

  get length(): number {
    return this.offsets.length - 1;
  }

  add(item: Item): number {
    const bytes = encoder.encodeSharedRef(item);
    const start = this.offsets.at(-1)!;
    if (start + bytes.length - this.written > BYTES_IN_MEMORY)
      this.write(this.pending.subarray(0, start - this.written));
    if (bytes.length > BYTES_IN_MEMORY) this.write(bytes);
    else this.pending.set(bytes, start - this.written);
    return this.offsets.push(start + bytes.length) - 2;
  }

  at(record: number): Item {
    const start = this.offsets[record]!;
    const bytes = Buffer.allocUnsafe(this.offsets[record + 1]! - start);
    if (start >= this.written) this.pending.copy(bytes, 0, start - this.written);
    else readSync(this.scratch!.descriptor, bytes, 0, bytes.length, start);
    return decoder.decode(bytes) as Item;
  }

  /** Adds a record that `under` finds. Use either this or `add` on one spool. */
  file(key: Key, item: Item): void {
    this.previous.push(this.lastOfKey.get(key) ?? -1);
    this.lastOfKey.set(key, this.add(item));
  }

  /** Returns the records in the order in which they were filed. */
  under(key: Key): Item[] {
    const items: Item[] = [];
    for (let at = this.lastOfKey.get(key) ?? -1; at >= 0; at = this.previous[at]!) items.push(this.at(at));
    return items.reverse();
  }

  keys(): IteratorObject<Key> {
    return this.lastOfKey.keys();
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let record = 0; record < this.length; record++) yield this.at(record);
  }

  [Symbol.dispose](): void {
    this.scratch?.[Symbol.dispose]();
    this.scratch = undefined;
  }

  private write(bytes: Uint8Array): void {
    try {
      (this.scratch ??= new ScratchFile()).append(bytes);
      this.written += bytes.length;
    } catch (error) {
      throw new SpoolFailure(`Cannot write a temporary file in ${tmpdir()}. ${reasonOf(error)}`);
    }
  }
}
