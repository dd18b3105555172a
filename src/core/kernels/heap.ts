import { InputError } from '../errors.ts';

const PAGE = 65536;
const MIN_CHUNK = 1 << 20;
/** Blocks are aligned to a cache line, and followed by the room that kernels may overrun. */
const LINE = 64;

interface Chunk {
  start: number;
  end: number;
}

interface ArrayType<T> {
  new (buffer: ArrayBufferLike, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function createMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: 65536, shared: true });
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/**
 * A stack of blocks in the kernels' memory; an array's `byteOffset` is its address. Heaps take their chunks
 * by growing the memory, which is atomic, so each thread can have its own in a memory that all share.
 */
export class Heap {
  /** A class, since a literal with a computed key is slow enough to show in a fit's time. */
  private static readonly Scope = class implements Disposable {
    private readonly heap: Heap;
    private readonly chunk: number;
    private readonly top: number;

    constructor(heap: Heap) {
      this.heap = heap;
      this.chunk = heap.chunk;
      this.top = heap.top;
    }

    [Symbol.dispose](): void {
      this.heap.chunk = this.chunk;
      this.heap.top = this.top;
    }
  };

  readonly memory: WebAssembly.Memory;
  private readonly chunks: Chunk[] = [];
  private chunk = -1;
  private top = 0;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
  }

  /** The block holds whatever was last there. */
  reserve(bytes: number): number {
    const size = roundUp(bytes, LINE) + LINE;
    while (this.top + size > (this.chunks[this.chunk]?.end ?? 0)) {
      if (this.chunk + 1 === this.chunks.length) this.chunks.push(this.grow(size));
      this.top = this.chunks[++this.chunk]!.start;
    }
    this.top += size;
    return this.top - size;
  }

  zeros<T>(type: ArrayType<T>, length: number): T {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const address = this.reserve(bytes);
    this.view(Uint8Array, address, bytes).fill(0);
    return this.view(type, address, length);
  }

  copy<T extends { set(values: ArrayLike<number>): void }>(type: ArrayType<T>, values: ArrayLike<number>): T {
    const array = this.view(type, this.reserve(values.length * type.BYTES_PER_ELEMENT), values.length);
    array.set(values);
    return array;
  }

  view<T>(type: ArrayType<T>, address: number, length: number): T {
    // Another thread may have grown the memory; growing by nothing brings this thread's buffer up to date.
    if (address + length * type.BYTES_PER_ELEMENT > this.memory.buffer.byteLength) this.memory.grow(0);
    return new type(this.memory.buffer, address, length);
  }

  /** Frees all that is reserved from now on, when the result is disposed: `using _ = heap.scope()`. */
  scope(): Disposable {
    return new Heap.Scope(this);
  }

  clear(): void {
    this.chunk = -1;
    this.top = 0;
  }

  private grow(bytes: number): Chunk {
    const last = this.chunks.at(-1);
    // Slowly rising requests would otherwise each leave a chunk behind.
    const size = roundUp(Math.max(bytes, MIN_CHUNK, last ? 1.25 * (last.end - last.start) : 0), PAGE);
    try {
      const start = this.memory.grow(size / PAGE) * PAGE;
      return { start, end: start + size };
    } catch {
      throw new InputError('This needs more than the 4 GB that the kernels can use: try fewer points.');
    }
  }
}
