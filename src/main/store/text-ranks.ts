/** Ranking many distinct texts takes seconds, so it goes in short steps and its result is kept. */
import type { Library } from './library.ts';
import type { PackedColumn } from './packed-column.ts';

export const naturally = new Intl.Collator('en', { numeric: true });

/** The texts that one step compares. */
const STEP = 1024;

type Columns = (PackedColumn | undefined)[];
/** For each column, the rank of each of its texts among those of all. */
type Ranks = Uint32Array[];
type Steps<Result> = Generator<void, Result>;

const rankings = new WeakMap<Library, { columns: Columns; ranks: Ranks }>();

/** The indexes of `texts` in their natural order, by a stable merge sort. */
function* naturalOrder(texts: readonly string[]): Steps<Uint32Array> {
  const compare = (a: number, b: number): number => naturally.compare(texts[a]!, texts[b]!);
  const order = new Uint32Array(texts.length);
  function* sort(start: number, end: number): Steps<void> {
    if (end - start <= STEP) {
      order.set(Array.from({ length: end - start }, (_, i) => start + i).sort(compare), start);
      return yield;
    }
    let right = (start + end) >>> 1;
    yield* sort(start, right);
    yield* sort(right, end);
    if (compare(order[right - 1]!, order[right]!) <= 0) return;
    const lefts = order.slice(start, right);
    for (let left = 0, next = start; left < lefts.length; next++) {
      order[next] =
        right < end && compare(order[right]!, lefts[left]!) < 0 ? order[right++]! : lefts[left++]!;
      if (next % STEP === 0) yield;
    }
  }
  yield* sort(0, texts.length);
  return order;
}

/** The last ranking is reused for as long as the texts stay the same. */
export function* rankTexts(library: Library, columns: Columns): Steps<Ranks> {
  const last = rankings.get(library);
  const isUnchanged = (column: PackedColumn | undefined, i: number): boolean => {
    const before = last!.columns[i];
    return column && before ? column.sameTexts(before) : column === before;
  };
  if (last?.columns.length === columns.length && columns.every(isUnchanged)) return last.ranks;

  const texts: string[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (text: string): number => {
    let index = indexes.get(text);
    if (index === undefined) indexes.set(text, (index = texts.push(text) - 1));
    return index;
  };
  const ranks: Ranks = [];
  for (const column of columns) {
    ranks.push(new Uint32Array(column?.allTexts().map(indexOf) ?? []));
    yield;
  }
  const rankAt = new Uint32Array(texts.length);
  (yield* naturalOrder(texts)).forEach((index, rank) => (rankAt[index] = rank));
  for (const own of ranks) own.forEach((index, i) => (own[i] = rankAt[index]!));
  rankings.set(library, { columns, ranks });
  return ranks;
}
