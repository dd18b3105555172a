import type { Pyramid } from '../image/pyramid.ts';
import { scaleOf, type Affine } from '../shapes/affine.ts';
import { distance } from '../shapes/shape.ts';
import { SCORE, type Head } from './head.ts';
import type { HeadDetector } from './head-detector.ts';

/** A tracked head is kept down to these log odds. */
const MIN_TRACKED_SCORE = -1;
/** For this many frames after a head is lost, a smaller one elsewhere is taken to be somebody else, or a print. */
const MAX_MISSED_FRAMES = 30;
/** The picture is searched for a larger head at this interval, in frames. */
const REDETECTION_PERIOD = 15;
/** Sizes within this factor count as similar. */
const SIMILAR_SIZE = 1.3;
/** A head this many times as large takes over. A tracked box is up to a tenth smaller than a fresh one. */
const TAKEOVER_SIZE = 1.45;

/** Tracks one head through a video: the largest, until a clearly larger one appears. */
export class HeadTracker {
  private readonly detector: HeadDetector;
  private last: Head | undefined;
  private missed = 0;
  private frames = 0;

  constructor(detector: HeadDetector) {
    this.detector = detector;
  }

  /** `follows` says that the picture is the next frame after the last call's. A new head is first sought at `hint`. */
  next(pyramid: Pyramid, follows: boolean, hint?: Affine): Head | undefined {
    if (!follows || this.missed >= MAX_MISSED_FRAMES) this.last = undefined;
    const { last } = this;
    const head = last ? this.track(pyramid, last) : this.detect(pyramid, hint);
    this.frames = last ? this.frames + 1 : 0;
    this.missed = head || !last ? 0 : this.missed + 1;
    // A weak detection is not tracked, since it may be false.
    if (head && (last || head.score >= SCORE.confident)) this.last = head;
    return head;
  }

  private detect(pyramid: Pyramid, hint: Affine | undefined): Head | undefined {
    const head = hint && this.detector.headAt(pyramid, hint);
    return head && head.score >= SCORE.confident ? head : this.detector.find(pyramid, 'largest')[0];
  }

  private track(pyramid: Pyramid, { frame }: Head): Head | undefined {
    const tracked = this.detector.headAt(pyramid, frame);
    const kept = tracked && tracked.score >= MIN_TRACKED_SCORE ? tracked : undefined;
    if (kept && (this.frames + 1) % REDETECTION_PERIOD !== 0) return kept;
    const size = scaleOf(frame);
    const [found] = this.detector.find(
      pyramid,
      'largest',
      kept ? size * TAKEOVER_SIZE : size / SIMILAR_SIZE ** 2,
    );
    if (!found) return kept;
    const [ratio, isCertain] = [scaleOf(found.frame) / size, found.score >= SCORE.certain];
    if (kept) return isCertain && ratio > TAKEOVER_SIZE ? found : kept;
    return distance(found.frame, frame) < size || (isCertain && ratio > 1 / SIMILAR_SIZE) ? found : undefined;
  }
}
