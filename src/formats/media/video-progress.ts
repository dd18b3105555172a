import { EventEmitter } from 'node:events';

/** Emits a video's path, with the packets read so far, while its index is being built. */
export const indexing = new EventEmitter<Record<string, [packets: number]>>().setMaxListeners(0);
