/**
 * Every face's errors in a comparison, kept so that tables, groupings and picks need no scoring. When the
 * library changes, only the blocks of frames whose entries changed are scored again.
 */
import { LRUCache } from 'lru-cache';
import type { ComparisonRequest } from '../../../contracts/comparison.ts';
import { InputError } from '../../../core/errors.ts';
import { FaceScorer } from '../../../core/metrics/face-scorer.ts';
import { measures, type Measure } from '../../../core/metrics/measures.ts';
import type { FaceOrigins } from '../../../core/metrics/paired.ts';
import { byMeasure } from '../../../core/metrics/scoreboard.ts';
import type { Scheme } from '../../../core/shapes/scheme.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import { breathe } from '../breathe.ts';
import type { Library } from '../library.ts';
import { selectIds } from '../selection.ts';
import { contestOf, type Contest, type Entry } from './contest.ts';
import { scoreBlock, type LeftOut, type ScoredBlock } from './scored-block.ts';

/** Frames are blocked by id, so that leaving one out shifts no other block. */
const BLOCK_IDS = 256;
const KEPT_COMPARISONS = 4;

export interface FaceTable extends FaceOrigins {
  contest: Contest;
  scheme: Scheme;
  blocks: ScoredBlock[];
  leftOut: LeftOut;
  /** For each measure, a column for each contender. */
  errors: Record<Measure, Float64Array[]>;
  /** What has been worked out from the table, by a key of the caller's. */
  derived: LRUCache<string, object>;
}

interface Kept {
  /** What all the blocks rest on. */
  basis?: string;
  blocks: Map<number, ScoredBlock>;
  latest?: { revision: number; table: FaceTable };
  /** Requests take turns, so that those which arrive together share one scoring. */
  turn: Promise<unknown>;
}

const keptByLibrary = new WeakMap<Library, LRUCache<string, Kept>>();

function blocksOf(frameIds: readonly number[]): Map<number, number[]> {
  return Map.groupBy(frameIds, (id) => Math.floor(id / BLOCK_IDS));
}

async function assemble(
  parts: Pick<FaceTable, 'contest' | 'scheme' | 'blocks' | 'leftOut'>,
): Promise<FaceTable> {
  const { contest, blocks } = parts;
  const size = blocks.reduce((sum, { frames }) => sum + frames.length, 0);
  const column = (): Float64Array => new Float64Array(size);
  const errors = byMeasure(() => contest.contenders.map(column));
  const columns = contest.contenders.flatMap((_, i) => measures.map((measure) => errors[measure][i]!));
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
    await breathe();
  }
  return { ...parts, frames, subjects, sequences, errors, derived: new LRUCache({ max: 16 }) };
}

function nothingToScore({ contenders }: Contest, leftOut: LeftOut, unscored: number): InputError {
  const reasons = [
    `${leftOut.unlabelled} unlabelled`,
    ...(contenders[0]!.run ? [`${leftOut.adaptedOn} adapted on`] : []),
    ...(leftOut.otherScheme ? [`${leftOut.otherScheme} labelled in a scheme with no points in common`] : []),
    ...(unscored ? [`${unscored} without the points to normalise by`] : []),
  ];
  const who = contenders[0]!.run ? 'These runs' : 'These two';
  return new InputError(`${who} share no frame that can be scored (${reasons.join(', ')}).`);
}

async function scoreFaces(
  library: Library,
  request: ComparisonRequest,
  kept: Kept,
  signal?: AbortSignal,
): Promise<FaceTable> {
  const contest = contestOf(library, request);
  const blocks: ScoredBlock[] = [];
  const leftOut: LeftOut = { adaptedOn: 0, unlabelled: 0, otherScheme: 0 };
  let scorer: FaceScorer | undefined;
  const scorerFor = (entries: Entry[]): FaceScorer | undefined => {
    const schemeIds = entries
      .values()
      .map((entry) => contest.schemes(entry))
      .find((ids) => ids.length > 0);
    if (!schemeIds) return undefined;
    // A scheme can be edited, and an unfinished run may yet replace its rows.
    const basis = JSON.stringify([
      schemeIds.map(schemeById),
      contest.contenders.map(({ run }) => run?.complete),
    ]);
    if (basis !== kept.basis) kept.blocks.clear();
    kept.basis = basis;
    return new FaceScorer(schemeIds);
  };
  for (const [key, frameIds] of blocksOf(selectIds(library, request.filter))) {
    await breathe(signal);
    library.read(() => {
      const entries = contest.entries(frameIds);
      if (entries === '[]') return;
      scorer ??= scorerFor(JSON.parse(entries) as Entry[]);
      if (!scorer) return void (leftOut.unlabelled += (JSON.parse(entries) as Entry[]).length);
      if (kept.blocks.get(key)?.entries !== entries)
        kept.blocks.set(key, scoreBlock(contest, scorer, entries));
      blocks.push(kept.blocks.get(key)!);
    });
  }
  for (const block of blocks) {
    for (const reason of Object.keys(leftOut) as (keyof LeftOut)[]) leftOut[reason] += block.leftOut[reason];
  }
  if (scorer && blocks.some(({ frames }) => frames.length > 0)) {
    return assemble({ contest, scheme: scorer.scheme, blocks, leftOut });
  }
  throw nothingToScore(
    contest,
    leftOut,
    blocks.reduce((sum, { unscored }) => sum + unscored, 0),
  );
}

/** A request that is given up keeps the blocks that it scored. */
export function faceTable(
  library: Library,
  request: ComparisonRequest,
  signal?: AbortSignal,
): Promise<FaceTable> {
  const all = keptByLibrary.get(library) ?? new LRUCache<string, Kept>({ max: KEPT_COMPARISONS });
  keptByLibrary.set(library, all);
  const key = JSON.stringify([request.runIds, request.authors, request.filter]);
  const kept: Kept = all.get(key) ?? { blocks: new Map(), turn: Promise.resolve() };
  all.set(key, kept);
  const table = kept.turn.then(async () => {
    const { revision } = library;
    if (kept.latest?.revision !== revision) {
      kept.latest = { revision, table: await scoreFaces(library, request, kept, signal) };
    }
    return kept.latest.table;
  });
  kept.turn = table.catch(() => {});
  return table;
}

/** Works something out from a table once. */
export function derive<Value>(table: FaceTable, key: unknown[], work: () => Promise<Value>): Promise<Value> {
  const text = JSON.stringify(key);
  if (!table.derived.has(text)) table.derived.set(text, work());
  return table.derived.get(text) as Promise<Value>;
}
