import type { ScanOptions } from '../core/records/scan-options.ts';

/** A job takes `params`, may pull `input` from main and send it `row`s, and ends with `result`. */
export interface Job<Params, Result, Row = never, Input = never> {
  params: Params;
  result: Result;
  row: Row;
  input: Input;
}

export interface Progress {
  /** What is being done, such as "Stage 2 of 6". */
  step: string;
  done: number;
  /** Absent while it is not known. */
  total?: number;
}

/** Where a job's frames come from: files that the worker scans, or main, as the job's input. */
export type FrameSource =
  { kind: 'paths'; paths: string[]; options?: ScanOptions } | { kind: 'input'; total: number };

/** How many cores a job may use. Main sets the variable for a worker that gets only a share. */
export function threadCount(env: Record<string, string | undefined>, cores: number): number {
  const asked = Number(env.LINEAMENT_THREADS);
  return Number.isInteger(asked) && asked > 0 ? asked : cores;
}
