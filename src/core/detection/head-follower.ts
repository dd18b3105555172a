import type { Pyramid } from '../image/pyramid.ts';
import { scaleOf } from '../shapes/affine.ts';
import { distance } from '../shapes/shape.ts';
import type { Head } from './head.ts';
import { SCORE, type HeadFinder } from './head-finder.ts';

/** The log odds down to which a followed head is kept. */
const KEPT_SCORE = -1;
/** For so many frames after a head is lost, a smaller one elsewhere is taken to be somebody else, or a print. */
const PATIENCE = 30;
/** So often, the picture is searched for a larger head. */
const REVIEW_PERIOD = 15;
/** Sizes within this factor are alike. */
const ALIKE = 1.3;
/** A head so many times as large takes over. A followed box settles up to a tenth smaller than a fresh one. */
const CLEARLY_LARGER = 1.45;

/** Keeps to one head through a video: the largest, until a clearly larger one comes. */
export class HeadFollower {
  private readonly finder: HeadFinder;
  private last: Head | undefined;
  private missed = 0;
  private frames = 0;

  constructor(finder: HeadFinder) {
    this.finder = finder;
  }

  /** `follows` says that the picture is the next frame after the last call's. */
  next(pyramid: Pyramid, follows: boolean): Head | undefined {
    if (!follows || this.missed >= PATIENCE) this.last = undefined;
    const { last } = this;
    const head = last ? this.after(pyramid, last) : this.finder.find(pyramid, 'largest')[0];
    this.frames = last ? this.frames + 1 : 0;
    this.missed = head || !last ? 0 : this.missed + 1;
    // A doubtful head is not worth keeping to, as it may be no face at all.
    if (head && (last || head.score >= SCORE.sure)) this.last = head;
    return head;
  }

  private after(pyramid: Pyramid, { frame }: Head): Head | undefined {
    const followed = this.finder.headAt(pyramid, frame);
    const kept = followed && followed.score >= KEPT_SCORE ? followed : undefined;
    if (kept && (this.frames + 1) % REVIEW_PERIOD !== 0) return kept;
    const size = scaleOf(frame);
    const [found] = this.finder.find(pyramid, 'largest', kept ? size * CLEARLY_LARGER : size / ALIKE ** 2);
    if (!found) return kept;
    const [ratio, isCertain] = [scaleOf(found.frame) / size, found.score >= SCORE.certain];
    if (kept) return isCertain && ratio > CLEARLY_LARGER ? found : kept;
    return distance(found.frame, frame) < size || (isCertain && ratio > 1 / ALIKE) ? found : undefined;
  }
}
