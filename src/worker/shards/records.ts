import type { Shard, ShardWork } from '../../contracts/shards.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { ModelCard } from '../../core/records/model-card.ts';

export const SHARD_EXTENSION = '.shard';

/** The first record. Every later version must find `version` and `shard` in it. */
export interface Header {
  version: string;
  shard: Shard;
  /** Its paths are those of the machine that ran it, and serve for messages only. */
  work: ShardWork;
  cards: ModelCard[];
  digests: { models: string; boxes: string; input: string };
  /** The number of frames or subjects in all the shards. */
  total: number;
  /** The files that the scan skipped, which are the same in every shard. */
  skipped: Skipped[];
  /** The notes on the models that go with the scores. */
  notes: string[];
}

/** The last record. Those between the two are lists of rows, one for each frame. */
export interface Trailer {
  /** How many frames come before this shard's. */
  start: number;
  withBox: number;
  withoutBox: number;
}
