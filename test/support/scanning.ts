import sharp from 'sharp';
import { scanPath } from '../../src/formats/scan.ts';

/** Stands in for an image where only its name matters. */
export const JPEG = await photo(40, 30);

export function photo(width: number, height: number, orientation = 1) {
  return sharp({ create: { width, height, channels: 3, background: '#888' } })
    .withMetadata({ orientation })
    .jpeg()
    .toBuffer();
}

/** A `.pts` file whose first point is (x, y) and whose others follow it diagonally. */
export function pts(x: number, y = x, count = 2) {
  const rows = Array.from({ length: count }, (_, i) => `${x + i} ${y + i}\n`);
  return `version: 1\nn_points: ${count}\n{\n${rows.join('')}}\n`;
}

export async function scanAll(path: string, options = {}) {
  const scan = scanPath(path, options);
  const findings = await Array.fromAsync(scan.findings);
  const frames = findings.flatMap((finding) => ('frame' in finding ? [finding.frame] : []));
  const skipped = findings.flatMap((finding) => ('skipped' in finding ? [finding.skipped] : []));
  /** By frame, the first x of each face. */
  const firstXs = Object.fromEntries(
    frames.map(({ name, media, faces }) => [
      media.frame === undefined ? name : `${name}#${media.frame}`,
      faces.map((face) => face.landmarks?.points[0]),
    ]),
  );
  return { frames, skipped, firstXs, root: scan.root, layouts: [...scan.layouts] };
}

/** Runs a worker job in this process. */
export async function runHandler(handler, params, input = [], overrides = {}) {
  const batches = [];
  const result = await handler(params, {
    signal: new AbortController().signal,
    progress() {},
    reading: (_, read) => read(),
    async *input() {
      yield* input;
    },
    send: async (rows) => void batches.push(rows),
    ...overrides,
  });
  return { result, batches };
}
