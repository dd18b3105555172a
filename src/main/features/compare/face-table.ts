/**
 * Every face's errors in a comparison, kept so that tables, groupings and picks need no scoring. When the
 * library changes, only the blocks of frames whose entries changed are scored again.
 */
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { ComparisonRequest } from '../../../contracts/comparison.ts';
import { errorMetrics, type ErrorMetric } from '../../../core/metrics/error-metrics.ts';
import type { FaceScorer } from '../../../core/metrics/face-scorer.ts';
import type { FaceOrigins } from '../../../core/metrics/paired.ts';
import { byMetric } from '../../../core/metrics/scores.ts';
import { SeenCounter } from '../../../core/metrics/seen-counter.ts';
import type { Scheme } from '../../../core/shapes/scheme.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import { perConnection } from '../../store/connection.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { filterText } from '../../store/filter-text.ts';
import type { Library } from '../../store/library.ts';
import { seenByRun, type SeenFrames } from '../../store/seen-frames.ts';
import { selectIds } from '../../store/selection.ts';
import { recogniseForEarlierRuns } from '../seen/picture-keys.ts';
import { comparisonSpec, scorerOf, type FrameEntry } from './comparison-spec.ts';
import { nothingToScore, type Coverage } from './notes.ts';
import { NOTHING_LEFT_OUT, scoreBlock, type LeftOut, type ScoredBlock } from './scored-block.ts';

/** Frames are put into blocks by id, so that leaving one out shifts no other block. */
const BLOCK_IDS = 256;
const CACHED_COMPARISONS = 4;

export interface FaceTable extends Coverage, FaceOrigins {
  scheme: Scheme;
  /** For each metric, a column for each source. */
  errors: Record<ErrorMetric, Float64Array[]>;
  /** The values that `memoise` has computed from the table. */
  memoised: LRUCache<string, object>;
}

interface CachedComparison {
  /** The schemes and the state of the runs when the blocks were scored. */
  basis?: string;
  blocks: Map<number, ScoredBlock>;
  latest?: { revision: number; table: FaceTable };
  /** Requests run one at a time, so that those which arrive together share one scoring. */
  inTurn: LimitFunction;
}

const comparisonCache = perConnection(
  () => new LRUCache<string, CachedComparison>({ max: CACHED_COMPARISONS }),
);

async function assemble(coverage: Coverage, scheme: Scheme): Promise<FaceTable> {
  const { spec, blocks } = coverage;
  const size = blocks.reduce((sum, { frames }) => sum + frames.length, 0);
  const column = (): Float64Array => new Float64Array(size);
  const errors = byMetric(() => spec.sources.map(column));
  const columns = spec.sources.flatMap((_, i) => errorMetrics.map((metric) => errors[metric][i]!));
  const [frames, subjects, sequences] = [column(), column(), column()];
  const sequenceIds = new Map<string | null, number>([[null, 0]]);
  let start = 0;
  for (const block of blocks) {
    frames.set(block.frames, start);
    subjects.set(block.subjects, start);
    block.sequences.forEach((sequence, face) => {
      if (!sequenceIds.has(sequence)) sequenceIds.set(sequence, sequenceIds.size);
      sequences[start + face] = sequenceIds.get(sequence)!;
      for (let i = 0; i < columns.length; i++)
        columns[i]![start + face] = block.errors[face * columns.length + i]!;
    });
    start += block.frames.length;
    await yieldToEventLoop();
  }
  return { ...coverage, scheme, frames, subjects, sequences, errors, memoised: new LRUCache({ max: 16 }) };
}

/** Counts what the models have seen of some entries, and returns the entries that none has seen. */
function unseenEntries(entries: string, known: SeenFrames[], counter: SeenCounter<number>): string {
  if (known.every(({ frames, subjects }) => frames.size + subjects.size === 0)) return entries;
  const isUnseen = ([frameId, subjectId, , adaptedOn, reference]: FrameEntry): boolean =>
    Boolean(adaptedOn) ||
    !reference ||
    !counter.add(
      known.map((seen) => seen.of(frameId, subjectId)),
      subjectId ?? undefined,
    );
  return JSON.stringify((JSON.parse(entries) as FrameEntry[]).filter(isUnseen));
}

async function scoreFaces(
  library: Library,
  request: ComparisonRequest,
  cached: CachedComparison,
  signal?: AbortSignal,
): Promise<FaceTable> {
  const spec = comparisonSpec(library, request);
  const blocks: ScoredBlock[] = [];
  const leftOut = { ...NOTHING_LEFT_OUT };
  const { includeSeen = false } = request;
  const known = request.runIds.map((runId) => seenByRun(library, runId));
  const seen = new SeenCounter<number>(spec.sources.map(({ name, run }) => run?.model ?? name));
  let scorer: FaceScorer | undefined;
  const scorerFor = (entries: FrameEntry[]): FaceScorer | undefined => {
    const schemeIds = entries
      .values()
      .map((entry) => spec.schemes(entry))
      .find((ids) => ids.length > 0);
    if (!schemeIds) return undefined;
    // A scheme can be edited, and an unfinished run may yet replace its rows.
    const basis = JSON.stringify([schemeIds.map(schemeById), spec.sources.map(({ run }) => run?.complete)]);
    if (basis !== cached.basis) cached.blocks.clear();
    cached.basis = basis;
    return scorerOf(spec, schemeIds);
  };
  const chosen = selectIds(library, request.filter);
  for (const [key, frameIds] of Map.groupBy(chosen, (id) => Math.floor(id / BLOCK_IDS))) {
    await yieldToEventLoop(signal);
    library.read(() => {
      leftOut.notShared += spec.notShared(frameIds);
      const shared = spec.entries(frameIds);
      const unseen = unseenEntries(shared, known, seen);
      const entries = includeSeen ? shared : unseen;
      if (entries === '[]') return;
      scorer ??= scorerFor(JSON.parse(entries) as FrameEntry[]);
      if (!scorer) {
        for (const [, , , , reference] of JSON.parse(entries) as FrameEntry[])
          leftOut[reference === 0 ? 'changed' : 'unlabelled']++;
        return;
      }
      if (cached.blocks.get(key)?.entries !== entries)
        cached.blocks.set(key, scoreBlock(spec, scorer, entries, includeSeen));
      blocks.push(cached.blocks.get(key)!);
    });
  }
  for (const block of blocks) {
    for (const reason of Object.keys(leftOut) as (keyof LeftOut)[]) leftOut[reason] += block.leftOut[reason];
  }
  if (!includeSeen) leftOut.seen = seen.frames;
  const coverage = { spec, blocks, leftOut, seen, includeSeen };
  if (scorer && blocks.some(({ frames }) => frames.length > 0)) return assemble(coverage, scorer.scheme);
  throw nothingToScore(library, coverage, filterText(library, request.filter));
}

/** A request that is aborted keeps the blocks that it scored. */
export function faceTable(
  library: Library,
  request: ComparisonRequest,
  signal?: AbortSignal,
): Promise<FaceTable> {
  const all = comparisonCache(library);
  const key = JSON.stringify([request.runIds, request.authors, request.filter, Boolean(request.includeSeen)]);
  const cached: CachedComparison = all.get(key) ?? { blocks: new Map(), inTurn: pLimit(1) };
  all.set(key, cached);
  return cached.inTurn(async () => {
    await recogniseForEarlierRuns(library, request.runIds, { signal });
    const { revision } = library;
    if (cached.latest?.revision !== revision) {
      cached.latest = { revision, table: await scoreFaces(library, request, cached, signal) };
    }
    return cached.latest.table;
  });
}

/** Computes a value once for each table and key. */
export function memoise<Value>(table: FaceTable, key: unknown[], work: () => Promise<Value>): Promise<Value> {
  const text = JSON.stringify(key);
  if (!table.memoised.has(text)) table.memoised.set(text, work());
  return table.memoised.get(text) as Promise<Value>;
}
