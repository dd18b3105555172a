/** A sorted page is found by selection, in time linear in the frames, so that no order goes stale with an edit. */
import pLimit from 'p-limit';
import quickselect from 'quickselect';
import { frameStatuses, type FrameSort, type Page } from '../../contracts/library.ts';
import { classesOrNone } from '../../core/measures/interface/measure.ts';
import { fieldOf, type FieldRef } from '../../core/measures/registry.ts';
import { yieldToEventLoop } from './event-loop.ts';
import {
  listBlocks,
  measureColumn,
  measuredFaces,
  METADATA_PREFIX,
  readColumn,
  readIds,
  type Block,
} from './frame-columns.ts';
import type { Library } from './library.ts';
import { firstAtLeast, type PackedColumn } from './packed-column.ts';
import { RunScores } from './run-scores.ts';
import type { Selection } from './selection.ts';
import { naturally, rankTexts } from './text-ranks.ts';

/** Writes a number to sort by for each of a block's frames, or NaN for a frame that has no value. */
type Keys = (block: Block, keys: Float64Array) => void;

/** Texts sort after numbers. */
const FIRST_TEXT = 2 ** 52;

function byCode(column: PackedColumn | undefined, keyOfCode: ArrayLike<number>, keys: Float64Array): void {
  if (!column) return void keys.fill(NaN);
  const { codes } = column;
  for (let row = 0; row < codes.length; row++) keys[row] = keyOfCode[codes[row]!]!;
}

function textRanks(library: Library, columns: (PackedColumn | undefined)[]): Uint32Array[] {
  const steps = rankTexts(library, columns);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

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
  const ranks = textRanks(library, columns);
  const placeOf = new Map(blocks.map(({ datasetId, block }, i) => [`${datasetId} ${block}`, i]));
  return ({ datasetId, block }, keys) => {
    const place = placeOf.get(`${datasetId} ${block}`)!;
    const column = columns[place];
    const keyOfCode = new Float64Array(column?.codeCount ?? 1).fill(NaN);
    if (column) {
      keyOfCode.set(column.numbers, 1);
      const own = ranks[place]!;
      for (let i = 0, code = 1 + column.numbers.length; i < own.length; i++)
        keyOfCode[code++] = FIRST_TEXT + own[i]!;
    }
    byCode(column, keyOfCode, keys);
  };
}

/** For a column of numbers, or of texts that have an order of their own. */
function listedKeys(library: Library, name: string, order: readonly string[] = []): Keys {
  return (block, keys) => {
    const column = readColumn(library, block, name);
    const places = column?.allTexts().map((text) => order.indexOf(text)) ?? [];
    const keyOfCode = new Float64Array(column?.codeCount ?? 1).fill(NaN);
    keyOfCode.set(column?.numbers ?? [], 1);
    keyOfCode.set(places, keyOfCode.length - places.length);
    byCode(column, keyOfCode, keys);
  };
}

/** A frame with several faces takes the place of the face that would come first. */
function measureKeys(library: Library, ref: FieldRef, descending = false): Keys {
  const field = fieldOf(ref);
  const order = 'classes' in field ? classesOrNone(field) : [];
  const faceKeys = (face: number): Keys => listedKeys(library, measureColumn(ref, ref.field, face), order);
  return (block, keys) => {
    faceKeys(0)(block, keys);
    for (const face of measuredFaces(library, block, ref).slice(1)) {
      const others = new Float64Array(block.size);
      faceKeys(face)(block, others);
      for (let row = 0; row < others.length; row++) {
        const [key, other] = [keys[row]!, others[row]!];
        if (Number.isNaN(key) || (descending ? other > key : other < key)) keys[row] = other;
      }
    }
  };
}

function keysOf(library: Library, sort: Exclude<FrameSort, { by: 'name' }>, includeSeen?: boolean): Keys {
  if (sort.by === 'metadata') return naturalKeys(library, METADATA_PREFIX + sort.key);
  if (sort.by === 'status') return listedKeys(library, 'status', frameStatuses);
  if (sort.by === 'measure') return measureKeys(library, sort, sort.descending);
  const scores = new RunScores(library, sort.runId, sort.by, includeSeen);
  return (block, keys) => void scores.of(readIds(library, block), keys);
}

/** A stable sort. The page may hold every frame, and bare numbers sort several times as fast as by a comparer. */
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
  // The far end first, which leaves the shorter stretch to search for the near one.
  const early = offset < keys.length / 2;
  quickselect(scratch, early ? last : offset);
  const far = scratch[early ? last : offset]!;
  if (early) quickselect(scratch, offset, 0, last);
  else quickselect(scratch, last, offset);
  const [low, high] = early ? [scratch[offset]!, far] : [far, scratch[last]!];

  let passed = offset;
  for (let i = 0; i < offset; i++) if (scratch[i]! < low) passed--;
  const page: number[] = [];
  let [lows, highs] = [0, 0];
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i]!;
    if (key < low || key > high) continue;
    if (key === low ? passed-- <= 0 && lows++ < limit : key < high || highs++ < limit) page.push(i);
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
  const fill = keysOf(library, sort, selection.includeSeen);
  const sign = sort.descending ? -1 : 1;
  const keys = new Float64Array(selection.count);
  let next = 0;
  let own = new Float64Array(0);
  for (const block of selection.blocks) {
    if (own.length !== block.size) own = new Float64Array(block.size);
    fill(block, own);
    const { kept } = block;
    for (let row = 0; row < own.length; row++) {
      const key = sign * own[row]!;
      if (kept[row]) keys[next++] = key < Infinity ? key : key === Infinity ? Number.MAX_VALUE : Infinity;
    }
  }
  return selection.idsAt(pageOfKeys(keys, page));
}
