const SPAN_BYTES = 4096;

/**
 * The parts of a file that its checksum covers: all of a small one, else its start, middle and end.
 * Libraries store the checksums, so this never changes.
 */
export function sampledSpans(size: number): [position: number, length: number][] {
  if (size <= 3 * SPAN_BYTES) return [[0, size]];
  return [0, Math.floor((size - SPAN_BYTES) / 2), size - SPAN_BYTES].map((start) => [start, SPAN_BYTES]);
}
