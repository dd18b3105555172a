import { withEntry, type Frame, type GreyImage, type Media } from '../../records/frame.ts';
import { CUT_MOTION, frameSignature, motionBetween, type FrameSignature } from './frame-signature.ts';

/** Less than between any two posed photos of one sitting, and more than between most frames of a video. */
const SMALL_MOTION = 0.15;
/** So many calm steps in a row make a film of numbered images. */
const MIN_SMOOTH_STEPS = 2;
/** A few damaged or excluded frames do not end a passage. */
const MAX_FRAME_GAP = 4;

/** A photo is fitted on its own. A video's frame is the first of a passage, or goes on with one. */
export type ShotPosition = 'photo' | 'first' | 'next';

function isNumberedNext(before: Media, after: Media): boolean {
  const [a, b] = [before, after].map(({ path, entry }) => {
    const name = withEntry(path, entry);
    return /^(.*\D)(\d+)([^\d/\\]*\.\w+)$/s.exec(name);
  });
  return !!a && !!b && a[1] === b[1] && a[3] === b[3] && BigInt(a[2]!) + 1n === BigInt(b[2]!);
}

interface DecodedFrame {
  frame: Frame;
  image: GreyImage;
}

function haveSameSubjectAndSize(before: DecodedFrame, after: DecodedFrame): boolean {
  return (
    before.frame.subject === after.frame.subject &&
    before.image.width === after.image.width &&
    before.image.height === after.image.height
  );
}

function mayBeImageSequence(before: DecodedFrame, after: DecodedFrame): boolean {
  const [a, b] = [before.frame.media, after.frame.media];
  return (
    haveSameSubjectAndSize(before, after) &&
    a.frame === undefined &&
    b.frame === undefined &&
    isNumberedNext(a, b)
  );
}

/** For pictures of two files: whether a passage cannot lead from one to the other, whatever came earlier. */
export function isShotBoundary(before: DecodedFrame, after: DecodedFrame): boolean {
  return (
    !mayBeImageSequence(before, after) ||
    motionBetween(frameSignature(before.image), frameSignature(after.image)) > CUT_MOTION
  );
}

/** Tells, frame after frame, which belong to a video or to an image sequence that truly is one. */
export class ShotSegmenter {
  private last: (DecodedFrame & { signature?: FrameSignature }) | undefined;
  private smoothSteps = 0;

  positionOf(frame: Frame, image: GreyImage): ShotPosition {
    const { last } = this;
    const { media } = frame;
    this.last = { frame, image };
    if (media.frame !== undefined) {
      const step = media.frame - (last?.frame.media.frame ?? NaN);
      return last &&
        haveSameSubjectAndSize(last, this.last) &&
        last.frame.media.path === media.path &&
        step >= 1 &&
        step <= MAX_FRAME_GAP
        ? 'next'
        : 'first';
    }
    let motion = Infinity;
    if (last && mayBeImageSequence(last, this.last)) {
      this.last.signature = frameSignature(image);
      motion = motionBetween(last.signature ?? frameSignature(last.image), this.last.signature);
    }
    if (this.smoothSteps >= MIN_SMOOTH_STEPS && motion <= CUT_MOTION) return 'next';
    // Copies of one photo differ not at all.
    this.smoothSteps = motion > 0 && motion < SMALL_MOTION ? this.smoothSteps + 1 : 0;
    return this.smoothSteps >= MIN_SMOOTH_STEPS ? 'first' : 'photo';
  }
}
