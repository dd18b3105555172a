import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { angleBetween } from '../../src/core/head-geometry/angles.ts';
import type { Frame, HeadPose, Landmarks } from '../../src/core/records/frame.ts';
import { framesIn } from '../data-sets.ts';

const NEAR_PROFILE = 55;
/** What a degree of each costs, in degrees of error. */
const COST = { pitch: 0.08, roll: 0.2 };
const STEPS = [-1, 0, 1];

export interface AflwFace extends Pick<Frame, 'name' | 'media'> {
  landmarks: Landmarks;
  pose: HeadPose;
}

export async function readAflw(faces: string, part: 'train' | 'test'): Promise<AflwFace[]> {
  const { data } = Papa.parse<HeadPose & { file: string }>(
    readFileSync(join(faces, 'aflw', `${part}.poses.csv`), 'utf8'),
    { header: true, dynamicTyping: true, skipEmptyLines: true },
  );
  const poses = new Map(data.map(({ file, ...pose }) => [file, pose]));
  return (await framesIn(join(faces, 'aflw', part))).map(({ name, media, faces: [face] }) => ({
    name,
    media,
    landmarks: face!.landmarks!,
    pose: poses.get(name)!,
  }));
}

/**
 * Near profile, labels hold a large roll and a large pitch that cancel. This descends, a degree at a time,
 * to nearly the same rotation without them.
 */
export function rollAsNod(label: HeadPose): HeadPose {
  if (Math.abs(label.yaw) < NEAR_PROFILE) return label;
  const cost = (pose: HeadPose): number =>
    Math.hypot(angleBetween(label, pose), COST.pitch * pose.pitch, COST.roll * pose.roll);
  let best = { yaw: label.yaw, pitch: 0, roll: 0 };
  for (let from; from !== best;) {
    from = best;
    for (const yaw of STEPS)
      for (const pitch of STEPS)
        for (const roll of STEPS) {
          const pose = { yaw: from.yaw + yaw, pitch: from.pitch + pitch, roll: from.roll + roll };
          if (cost(pose) < cost(best)) best = pose;
        }
  }
  return best;
}
