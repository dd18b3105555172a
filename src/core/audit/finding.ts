export type Fault = 'swapped' | 'stray' | 'offset' | 'wrong-face' | 'no-face';

/** A label that scores this much is a suspect. */
export const SUSPECT_SCORE = 5;

/** The likeliest thing to be wrong with one label. */
export interface Finding {
  /** Roughly, the label's distance from the expected label, in standard deviations. */
  score: number;
  fault: Fault;
  /** The points at fault; none if it is the whole label. */
  points: number[];
  /** One sentence. */
  reason: string;
  /** For a swap: point i belongs where the label has point `order[i]`. */
  order?: number[];
  /** For a suspect: where `points`, or else all points, belong, as x0, y0, x1, ...; null where that is unknown. */
  target?: (number | null)[];
}
