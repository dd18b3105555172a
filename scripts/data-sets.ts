import type { Frame } from '../src/core/records/frame.ts';
import { scanPath } from '../src/formats/scan.ts';

export async function framesIn(folder: string): Promise<Frame[]> {
  const findings = await Array.fromAsync(scanPath(folder).findings);
  return findings.flatMap((finding) => ('frame' in finding ? [finding.frame] : []));
}

export async function labelledFramesIn(folder: string): Promise<Frame[]> {
  return (await framesIn(folder)).filter(({ faces }) => faces[0]?.landmarks);
}
