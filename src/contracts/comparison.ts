import { z } from 'zod';
import { fieldLabel } from '../core/measures/registry.ts';
import { errorMetrics } from '../core/metrics/error-metrics.ts';
import { frameFilter, id, name, path, scanOptions } from './library.ts';
import { fieldRef } from './measures.ts';

const author = z.string().min(1);

/** Runs against the labels, or one person's labels against another's. */
export const comparedSources = z
  .object({
    /** Differences are from the first. */
    runIds: z.array(id).max(16).default([]),
    /** The reference, then the person who is scored. */
    authors: z.tuple([author, author]).optional(),
  })
  .refine(({ runIds, authors }) => runIds.length > 0 !== Boolean(authors), 'Name runs, or two authors')
  .refine(({ runIds }) => new Set(runIds).size === runIds.length, 'A run is named twice')
  .refine(({ authors }) => !authors || authors[0] !== authors[1], 'Name two different authors');
export type ComparedSources = z.output<typeof comparedSources>;

export const comparisonRequest = comparedSources.safeExtend({
  filter: frameFilter.default({}),
  /** Also scores the frames that a model has seen, or whose label is its own prediction. */
  includeSeen: z.boolean().optional(),
});
export type ComparisonRequest = z.output<typeof comparisonRequest>;

export const errorMetric = z.enum(errorMetrics);

/** `head-yaw` is a face's yaw from the best source that it has, in even steps. */
export const plainGroupings = ['subject', 'sequence', 'dataset', 'split', 'head-yaw'] as const;
const namedGroupings = ['group', 'tag', 'metadata'] as const;

export const grouping = z.union([
  z.object({ kind: z.enum(plainGroupings) }),
  z.object({ kind: z.enum(namedGroupings), name: z.string() }),
  fieldRef.safeExtend({ kind: z.literal('measure') }),
]);
export type Grouping = z.output<typeof grouping>;

export function groupingName(by: Grouping): string {
  if (by.kind === 'measure') return fieldLabel(by);
  return 'name' in by ? by.name : by.kind.replace('-', ' ');
}

/** The faces that meet every condition given. */
export const facePick = z.object({
  /** The metric that `range` refers to and that the faces are sorted by. */
  metric: errorMetric,
  /** A source's index. Without it, the error of any source may lie in the range, and the worst sorts the face. */
  source: z.int().min(0).optional(),
  /** A range of errors. Without `to` it has no upper end, and includes the faces that were not found. */
  range: z.object({ from: z.number().min(0), to: z.number().min(0).optional() }).optional(),
  /** A row of a breakdown. */
  row: z.object({ by: grouping, key: z.string() }).optional(),
});
export type FacePick = z.output<typeof facePick>;

/** Another tool's results, to be kept as a run. */
export const resultsRequest = z.object({
  path,
  name,
  /** The frames that the tool was given. */
  filter: frameFilter,
  options: scanOptions.omit({ pattern: true }).default({}),
  /** Leaves out the frames without a result, which otherwise count as faces that were not found. */
  partial: z.boolean().default(false),
});
export type ResultsRequest = z.output<typeof resultsRequest>;
