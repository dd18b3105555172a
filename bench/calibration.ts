export interface ScoredOutcome {
  chance: number;
  happened: boolean;
}

const BINS = 10;

/** How often something that happened was given a higher chance than something that did not. Ties count against. */
export function auroc(outcomes: readonly ScoredOutcome[]): number {
  let [hits, misses, ordered] = [0, 0, 0];
  for (const { happened } of outcomes.toSorted((a, b) => a.chance - b.chance || +b.happened - +a.happened)) {
    if (happened) [hits, ordered] = [hits + 1, ordered + misses];
    else misses++;
  }
  return ordered / (hits * misses);
}

/** The mean gap between the chance given and the share that happened, over ten equal ranges of chance. */
export function calibrationError(outcomes: readonly ScoredOutcome[]): number {
  const gaps = new Float64Array(BINS);
  for (const { chance, happened } of outcomes)
    gaps[Math.min(BINS - 1, Math.floor(BINS * chance))]! += chance - +happened;
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / outcomes.length;
}
