import type { Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';
import type { MeasureOptions, MeasureResult } from './measure-jobs.ts';
import type { Evaluation, FitOptions, TrackResult } from './models.ts';
import type { SubjectOutcome } from './personalise.ts';

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** A shard's even share of the items, from `start` up to but not including `end`. */
export function shareOf({ index, count }: Shard, total: number): { start: number; end: number } {
  return { start: Math.floor(((index - 1) * total) / count), end: Math.floor((index * total) / count) };
}

export interface PersonalisedFiles {
  subjects: SubjectOutcome[];
  /** How many subjects an earlier run had already finished. */
  kept: number;
  withoutSubject: number;
  skipped: Skipped[];
}

/** Main has done this work already, so the job only records it. */
export interface PersonalisedShare {
  command: 'personalise-all';
  options: object;
  /** The digest and the total cover every subject, in this shard or not. */
  digest: string;
  total: number;
  /** What the scan skipped. `done` has the subjects that were skipped. */
  skipped: Skipped[];
  done: PersonalisedFiles;
}

export type ShardWork = {
  source: FrameSource & { kind: 'paths' };
  models: { name: string; file: string }[];
  boxes?: string;
} & (
  | { command: 'track' | 'evaluate'; options: FitOptions; includeSeen?: boolean }
  | { command: 'measure'; options: MeasureOptions }
  | PersonalisedShare
);

export interface ShardParams {
  shard: Shard;
  work: ShardWork;
  /** The folder that all the shards write to. */
  out: { path: string; overwrite: boolean };
  /** The version of Lineament. */
  version: string;
}

export interface ShardResult {
  file: string;
  /** Frames or subjects, in this shard and in all. */
  done: number;
  total: number;
}

export interface GatherParams {
  /** Shards, or folders of them. */
  paths: string[];
  out?: { path: string; overwrite: boolean };
  /** For `evaluate`, whose shards hold every frame. */
  includeSeen?: boolean;
  version: string;
}

/** What the command would have given unsharded. */
export type Gathered =
  | { command: 'track'; result: TrackResult }
  | { command: 'measure'; result: MeasureResult }
  | { command: 'evaluate'; result: Evaluation }
  | { command: 'personalise-all'; result: PersonalisedFiles; folder: string };

export interface ShardJobs {
  shard: Job<ShardParams, ShardResult>;
  gather: Job<GatherParams, Gathered>;
}
