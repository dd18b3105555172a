import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { InputError } from '../core/errors.ts';
import { reasonOf } from './text.ts';

const BYTES_IN_MEMORY = 1024 * 1024;

/** Not the fault of the file being read, so it ends the job. */
export class SpoolFailure extends InputError {}

/**
 * Numbered records that wait in a temporary file, so that memory does not grow with their size. They can
 * also be filed under keys, which do stay in memory.
 */
export class Spool<Item, Key = string> implements Iterable<Item>, Disposable {
  /** Where each record starts, and where the last one ends. */
  private readonly offsets = [0];
  private readonly pending: Buffer[] = [];
  private written = 0;
  private descriptor: number | undefined;
  /** A key's records are chained from its last one: an array for each key would double the memory. */
  private readonly lastOfKey = new Map<Key, number>();
  private readonly previous: number[] = [];

  get length(): number {
    return this.offsets.length - 1;
  }

  add(item: Item): number {
    const bytes = serialize(item);
    const end = this.offsets.at(-1)! + bytes.length;
    this.offsets.push(end);
    this.pending.push(bytes);
    if (end - this.offsets[this.written]! > BYTES_IN_MEMORY) this.flush();
    return this.length - 1;
  }

  at(record: number): Item {
    if (record >= this.written) return deserialize(this.pending[record - this.written]!) as Item;
    const bytes = Buffer.allocUnsafe(this.offsets[record + 1]! - this.offsets[record]!);
    readSync(this.descriptor!, bytes, 0, bytes.length, this.offsets[record]!);
    return deserialize(bytes) as Item;
  }

  /** Adds a record that `under` finds. Use either this or `add` on one spool. */
  file(key: Key, item: Item): void {
    this.previous.push(this.lastOfKey.get(key) ?? -1);
    this.lastOfKey.set(key, this.add(item));
  }

  /** In the order in which they were filed. */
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
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private flush(): void {
    try {
      if (this.descriptor === undefined) {
        const path = join(tmpdir(), `lineament-${randomUUID()}`);
        this.descriptor = openSync(path, 'wx+', 0o600);
        // With no name, the file goes when the process does, even if that is killed.
        unlinkSync(path);
      }
      writeFileSync(this.descriptor, Buffer.concat(this.pending.splice(0)));
      this.written = this.length;
    } catch (error) {
      throw new SpoolFailure(`Cannot write a temporary file in ${tmpdir()}. ${reasonOf(error)}`);
    }
  }
}
