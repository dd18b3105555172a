import { FIRST_UNSEEN_SITTER } from '../scripts/head-model/training-data.ts';
import { headMaker, scannedHead, sittersIn } from '../scripts/heads/varied-heads.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import type { Kernels } from '../src/core/kernels/kernels.ts';
import type { PosedFace, PoseEstimator } from '../src/core/measures/pose/estimator.ts';
import { ANGLES } from '../src/core/measures/pose/measure.ts';
import { Random } from '../src/core/random.ts';
import type { HeadPose } from '../src/core/records/frame.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { renderHead, type HeadMesh } from '../src/core/synthesis/meshes/head.ts';
import { greyOf } from '../src/formats/media/raster.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { TALKING_HEAD } from '../test/support/fake-camera.ts';
import { atLeast, atMost, mean, type BenchRow } from './row.ts';

/** The first of the unseen sitters were used to choose settings. */
const TUNING_SUBJECTS = 5;
const TURN_FRAMES = 60;
const VIDEO_FRAMES = 2000;

/** How one method gives the change between two frames, and what that should be. */
export interface Change {
  found(from: PosedFace, to: PosedFace): HeadPose | undefined;
  true(from: HeadPose, to: HeadPose): HeadPose;
}

/** A head that shakes, nods and tilts at once, by up to 14° a frame. */
function poseAt(frame: number): HeadPose {
  return {
    yaw: 45 * Math.sin(0.31 * frame),
    pitch: 25 * Math.sin(0.47 * frame),
    roll: 10 * Math.sin(0.2 * frame),
  };
}

async function unseenHeads(faces: string): Promise<HeadMesh[]> {
  const headOf = await headMaker(faces);
  const heads = [await scannedHead(faces)];
  const unseen = sittersIn(faces).filter((sitter) => Number(sitter) >= FIRST_UNSEEN_SITTER);
  for (const sitter of unseen.slice(TUNING_SUBJECTS)) heads.push(await headOf(sitter));
  return heads;
}

export async function* changeRows(
  faces: string,
  kernels: Kernels,
  estimator: PoseEstimator,
  change: Change,
): AsyncGenerator<BenchRow> {
  const pyramid = new Pyramid(kernels);
  const [scan, ...others] = (await unseenHeads(faces)).map((head, seed) => {
    const seen = span(0, TURN_FRAMES).map((frame) => {
      const { picture } = renderHead(head, poseAt(frame), 256, new Random(seed));
      return estimator.estimate(pyramid.load(greyOf(picture)), frame > 0);
    });
    return span(1, TURN_FRAMES).map((frame) => {
      const [from, to] = [seen[frame - 1], seen[frame]];
      return {
        found: from && to && change.found(from, to),
        true: change.true(poseAt(frame - 1), poseAt(frame)),
      };
    });
  });
  for (const [heads, steps] of Object.entries({ scan: scan!, 'made heads': others.flat() }))
    for (const angle of ANGLES) {
      // A frame with no face counts as no turn.
      const error = mean(steps.map((step) => Math.abs((step.found?.[angle] ?? 0) - step.true[angle])));
      yield atMost(
        `Renders of the ${heads}: mean error of the change in ${angle} between frames`,
        error,
        '°',
        3,
      );
    }
}

/** By processor time, which takes in the decoder's threads. */
export async function speedRow(kernels: Kernels, estimator: PoseEstimator): Promise<BenchRow> {
  const pyramid = new Pyramid(kernels);
  const start = process.cpuUsage();
  for (let frame = 0; frame < VIDEO_FRAMES; frame++)
    estimator.estimate(pyramid.load(await readGrey({ path: TALKING_HEAD, frame })), frame > 0);
  const { user, system } = process.cpuUsage(start);
  return atLeast(
    'Talking head, decoded and posed on one core',
    (1e6 * VIDEO_FRAMES) / (user + system),
    'frames/s',
    200,
  );
}
