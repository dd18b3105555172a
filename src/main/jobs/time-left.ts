import type { Progress } from '../../contracts/job.ts';

/** A pace measured over less than this says little. */
const SETTLING_MS = 1000;

/** Gives a function that tells, from each report of progress, the time left in its step at the pace so far. */
export function stepTimer(): (progress: Progress, now: number) => number | undefined {
  let first: (Progress & { at: number }) | undefined;
  return (progress, now) => {
    const { step, done, total } = progress;
    if (first?.step !== step || first.total !== total || done < first.done) first = { ...progress, at: now };
    const elapsed = now - first.at;
    if (total === undefined || elapsed < SETTLING_MS || done === first.done) return undefined;
    return Math.round((elapsed * Math.max(0, total - done)) / (done - first.done));
  };
}
