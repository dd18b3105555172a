import { Random } from '../random.ts';

/** τ: how many images a cell adapts on. */
export const IMAGE_COUNTS = [0, 1, 2, 4, 8, 16, 32, 64] as const;
/** J: how many times a fit is repeated from its own result. */
export const REPEATS = [1, 2, 4, 8] as const;

/** The values of τ that leave a frame to score in at least half of the subjects that can adapt at all. */
export function allowedImageCounts(subjectSizes: readonly number[], most: number): number[] {
  const sizes = subjectSizes.filter((size) => size > 1).toSorted((a, b) => b - a);
  const typical = sizes[(sizes.length - 1) >> 1] ?? 1;
  return IMAGE_COUNTS.filter((count) => count < typical && count <= most);
}

interface Candidate<Item> {
  item: Item;
  /** The candidates with the lowest priorities are kept. */
  priority: number;
  /** Orders the sample. The priority cannot, since those kept from a long sequence are all low. */
  order: number;
}

/**
 * Draws up to `size` items from each of one subject's sequences, holding no more than that. Whether an item is
 * drawn depends on its name and the seed alone, so neither the order of the input nor other subjects matter.
 */
export class SubjectSample<Item> {
  private readonly sequences = new Map<string | undefined, Candidate<Item>[]>();
  private readonly size: number;
  private readonly seed: number;

  constructor(size: number, seed: number) {
    this.size = size;
    this.seed = seed;
  }

  /** Returns whether the sample grew. */
  offer(item: Item, sequence: string | undefined, name: string): boolean {
    const random = new Random(this.seed, ...Array.from(name, (letter) => letter.codePointAt(0)!));
    const candidate = { item, priority: random.unit(), order: random.unit() };
    const kept = this.sequences.get(sequence) ?? [];
    this.sequences.set(sequence, kept);
    kept.splice(kept.findLastIndex(({ priority }) => priority <= candidate.priority) + 1, 0, candidate);
    return kept.splice(this.size).length === 0;
  }

  /** In random order. */
  drawn(): Item[] {
    return [...this.sequences.values()]
      .flat()
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item);
  }
}
