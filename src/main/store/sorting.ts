/** Each sorted page is found by quickselect, in linear time, so there is no stored order for an edit to outdate. */
import pLimit from 'p-limit';
import quickselect from 'quickselect';
import { frameStatuses, type FrameSort, type Page } from '../../contracts/library.ts';
import { classesOrNone } from '../../core/measures/interface/measure.ts';
import { fieldOf, type FieldRef } from '../../core/measures/registry.ts';
import { yieldToEventLoop } from './event-loop.ts';
import {
  furtherFaces,
  listBlocks,
  measureColumn,
  METADATA_PREFIX,
  readColumn,
  readIds,
  type Block,
} from './frame-columns.ts';
import type { Library } from './library.ts';
import { firstAtLeast, rowNumbers } from './packed-column.ts';
import { RunScores } from './run-scores.ts';
import type { Selection } from './selection.ts';
import { naturally, rankTexts } from './text-ranks.ts';

/** Gives a number to sort by for each of a block's frames, or NaN for a frame that has no value. */
type Keys = (block: Block) => Float64Array;

/** Texts sort after numbers. */
const FIRST_TEXT = 2 ** 52;

/** Pages that are asked for together wait for one ranking. */
const oneAtATime = pLimit(1);
/** The revision and key that were last prepared, so that later pages need not read the texts twice. */
const prepared = new WeakMap<Library, string>();

/** Does the slow part of a first sort by texts ahead of `sortedPage`, and lets other requests through meanwhile. */
export async function prepareSort(library: Library, sort: FrameSort | undefined): Promise<void> {
  if (sort?.by !== 'metadata') return;
  await oneAtATime(async () => {
    const now = `${library.revision} ${sort.key}`;
    if (prepared.get(library) === now) return;
    const columns = library.read(() =>
      listBlocks(library).map((block) => readColumn(library, block, METADATA_PREFIX + sort.key)),
    );
    for (const _ of rankTexts(library, columns)) await yieldToEventLoop();
    prepared.set(library, now);
  });
}

function naturalKeys(library: Library, name: string): Keys {
  const blocks = listBlocks(library);
  const columns = blocks.map((block) => readColumn(library, block, name));
  const ranking = rankTexts(library, columns);
  let step = ranking.next();
  while (!step.done) step = ranking.next();
  const ranks = step.value;
  const indexOf = new Map(blocks.map(({ datasetId, block }, i) => [`${datasetId} ${block}`, i]));
  return ({ datasetId, block, size }) => {
    const i = indexOf.get(`${datasetId} ${block}`)!;
    const ofTexts = new Float64Array(ranks[i]!);
    for (let text = 0; text < ofTexts.length; text++) ofTexts[text]! += FIRST_TEXT;
    return rowNumbers(columns[i], size, ofTexts);
  };
}

/** For a column of numbers, or of texts that have an order of their own. */
function listedKeys(library: Library, block: Block, name: string, order: readonly string[]): Float64Array {
  const column = readColumn(library, block, name);
  return rowNumbers(
    column,
    column?.codes.length ?? block.size,
    column?.allTexts().map((text) => order.indexOf(text)),
  );
}

/** A frame with several faces is sorted by the face that would come first. */
function measureKeys(library: Library, ref: FieldRef, descending = false): Keys {
  const field = fieldOf(ref);
  const order = 'classes' in field ? classesOrNone(field) : [];
  return (block) => {
    const keys = listedKeys(library, block, measureColumn(ref, ref.field), order);
    const further = furtherFaces(library, block, ref);
    for (let i = 0; i < further.length; i++) {
      const row = further[i]!;
      const key = keys[block.size + i] ?? NaN;
      if (Number.isNaN(keys[row]) || (descending ? key > keys[row]! : key < keys[row]!)) keys[row] = key;
    }
    return keys;
  };
}

function keysOf(library: Library, sort: Exclude<FrameSort, { by: 'name' }>, includeSeen?: boolean): Keys {
  if (sort.by === 'metadata') return naturalKeys(library, METADATA_PREFIX + sort.key);
  if (sort.by === 'status') return (block) => listedKeys(library, block, 'status', frameStatuses);
  if (sort.by === 'measure') return measureKeys(library, sort, sort.descending);
  const scores = new RunScores(library, sort.runId, sort.by, includeSeen);
  return (block) => scores.of(readIds(library, block));
}

/** A stable sort. The page may hold every frame, and a typed array sorts several times faster without a comparator. */
function inKeyOrder(indexes: readonly number[], keys: Float64Array): number[] {
  const sorted = new Float64Array(indexes.length).map((_, i) => keys[indexes[i]!]!).sort();
  const ties = new Uint32Array(indexes.length);
  const order = indexes.slice();
  for (const index of indexes) {
    const first = firstAtLeast(sorted, keys[index]!);
    order[first + ties[first]!++] = index;
  }
  return order;
}

/** The indexes that a stable sort of `keys` would put on the page. */
export function pageOfKeys(keys: Float64Array, { offset, limit }: Page): number[] {
  const last = Math.min(keys.length, offset + limit) - 1;
  if (last < offset) return [];
  const scratch = keys.slice() as unknown as number[];
  // Selecting the far end first leaves a shorter stretch to search for the near one.
  const early = offset < keys.length / 2;
  quickselect(scratch, early ? last : offset);
  const far = scratch[early ? last : offset]!;
  if (early) quickselect(scratch, offset, 0, last);
  else quickselect(scratch, last, offset);
  const [low, high] = early ? [scratch[offset]!, far] : [far, scratch[last]!];

  // Of the keys that tie with `low`, so many belong to earlier pages.
  let earlierTies = offset;
  for (let i = 0; i < offset; i++) if (scratch[i]! < low) earlierTies--;
  const page: number[] = [];
  let [lows, highs] = [0, 0];
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i]!;
    if (key < low || key > high) continue;
    if (key === low ? earlierTies-- <= 0 && lows++ < limit : key < high || highs++ < limit) page.push(i);
  }
  return inKeyOrder(page, keys).slice(0, last + 1 - offset);
}

/** A dataset's frames are stored in the natural order of their names, so only the datasets need sorting. */
function pageByName(library: Library, selection: Selection, descending: boolean, page: Page): number[] {
  const end = Math.min(selection.count, page.offset + page.limit);
  const names = new Map(library.tuples<[number, string]>('SELECT id, name FROM datasets'));
  let start = 0;
  const datasets = [...selection.countByDataset()]
    .map(([id, count]) => ({ name: names.get(id)!, count, start: (start += count) - count }))
    .sort((a, b) => naturally.compare(a.name, b.name));
  const indexes: number[] = [];
  for (let place = page.offset; place < end; place++) {
    let left = descending ? selection.count - 1 - place : place;
    const dataset = datasets.find(({ count }) => (left -= count) < 0)!;
    indexes.push(dataset.start + dataset.count + left);
  }
  return indexes;
}

/** The ids on one page of a sorted selection. Frames without the value come last, and ties keep their order. */
export function sortedPage(library: Library, selection: Selection, sort: FrameSort, page: Page): number[] {
  if (sort.by === 'name')
    return selection.idsAt(pageByName(library, selection, sort.descending ?? false, page));
  const keysIn = keysOf(library, sort, selection.includeSeen);
  const sign = sort.descending ? -1 : 1;
  const keys = new Float64Array(selection.count);
  let next = 0;
  for (const block of selection.blocks) {
    const own = keysIn(block);
    const { kept } = block;
    for (let row = 0; row < kept.length; row++) {
      const key = sign * own[row]!;
      if (kept[row]) keys[next++] = key < Infinity ? key : key === Infinity ? Number.MAX_VALUE : Infinity;
    }
  }
  return selection.idsAt(pageOfKeys(keys, page));
}
