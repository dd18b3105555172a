import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { naming } from '../text.ts';

const FLUSH_CHARACTERS = 256 * 1024;

/** Records that wait on disk, so that an export's memory does not grow with its size. */
export class Spool<Item> {
  private readonly path: string;
  private pending = '';

  constructor(scratch: string) {
    this.path = join(scratch, 'spool');
  }

  add(record: Item): void {
    // JSON leaves these two as they are, and readline would end a line at them.
    const line = JSON.stringify(record).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
    this.pending += `${line}\n`;
    if (this.pending.length > FLUSH_CHARACTERS) this.flush();
  }

  async *read(): AsyncGenerator<Item> {
    this.flush();
    const input = createReadStream(this.path, 'utf8');
    try {
      for await (const line of createInterface({ input })) yield JSON.parse(line) as Item;
    } finally {
      input.destroy();
    }
  }

  private flush(): void {
    naming(this.path, () => appendFileSync(this.path, this.pending));
    this.pending = '';
  }
}
