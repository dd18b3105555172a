import type { MarkerStyle } from '../../core/report/markers.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import type { Outputs } from '../api/client.ts';

export type Trace = NonNullable<Outputs['inspect']['trace']>;
export type Step = Trace['steps'][number];

export interface FitRequest {
  frameId: number;
  model: string;
  face: number;
  repeats: number | undefined;
}

/** One step of one fit, which every view shows in its own way. */
export interface Inspected {
  request: FitRequest;
  trace: Trace;
  index: number;
  step: Step;
  scheme: Scheme;
  look: MarkerStyle;
}

/** In face units. */
export const MARK_RADIUS = 0.012;

/** As in "x₃". */
export function indexed(letter: string, index: number): string {
  return letter + String(index).replaceAll(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'[Number(digit)]!);
}

export function stepName({ trace, step }: Pick<Inspected, 'trace' | 'step'>): string {
  const repeated = trace.steps.at(-1)!.repeat > 0;
  return indexed('x', step.stage) + (repeated ? `, repeat ${step.repeat + 1}` : '');
}
