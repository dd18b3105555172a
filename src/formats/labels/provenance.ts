import { labelKinds, type Face, type Provenance } from '../../core/records/frame.ts';
import { parseNumber } from '../text.ts';

/** Reads a file's `status` and `author`. A status that is not one of ours is another tool's, and is ignored. */
export function provenanceOf(statusText: unknown, author?: unknown): Provenance {
  const status = labelKinds.find((kind) => kind === String(statusText).trim().toLowerCase());
  return { ...(status && { status }), ...(typeof author === 'string' && author && { author }) };
}

/** Returns undefined unless the value is a number from 0 to 1. */
export function confidenceOf(value: unknown): number | undefined {
  const number = typeof value === 'string' ? parseNumber(value.trim()) : value;
  return typeof number === 'number' && number >= 0 && number <= 1 ? number : undefined;
}

export function withConfidence(face: Face, value: unknown): Face {
  const confidence = confidenceOf(value);
  return confidence === undefined ? face : { ...face, confidence };
}

export function roundConfidence(confidence: number | undefined): number | undefined {
  return confidence === undefined ? undefined : Number(confidence.toFixed(3));
}
