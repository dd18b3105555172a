import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, MIRROR, scaleOf, type Affine } from '../shapes/affine.ts';
import { sharedArea } from '../shapes/shape.ts';
import { chooseFaces, onSameFace, SMALLEST_WANTED, type Wanted } from './choice.ts';
import { headBox, type Head, type HeadModel } from './head.ts';
import { HeadExaminer } from './head-examiner.ts';
import { HeadScanner } from './head-scanner.ts';
import { Network } from './network.ts';

/** In log odds. A fair head counts only if it is the picture's best; a certain one is not looked at again. */
export const SCORE = { fair: 1, sure: 5, certain: 9 };
/** A head this far behind the best may be a print or a mask, so it does not count as the largest unless certain. */
const OUTCLASSED = 4;
/** The most that landmarks add. They take less away, as a model fits no view that it was not taught. */
const FIT_SAY = { for: 4, against: -1.5 };
/** For each halving of a face below `LARGE_SHARE` of the picture, and for being wholly outside it. */
const HANDICAP = { halving: 1.2, outside: 6 };
const LARGE_SHARE = 0.35;

/** Finds faces from profile to profile: one network proposes windows, a second moves them, a third checks them. */
export class HeadFinder {
  private readonly scanner: HeadScanner;
  private readonly examiner: HeadExaminer;
  private readonly verifier: Network;

  constructor(kernels: Kernels, { scanner, examiner, verifier }: Omit<HeadModel, 'poser' | 'terms'>) {
    this.scanner = new HeadScanner(kernels, scanner);
    this.examiner = new HeadExaminer(kernels, examiner);
    this.verifier = new Network(kernels, verifier);
  }

  /** The sure heads from the largest, or failing those the likeliest fair one. `smallest` is in pixels. */
  find(pyramid: Pyramid, wanted: Wanted, smallest = 0): Head[] {
    return this.search(pyramid, wanted, (head) => head, smallest);
  }

  /** Like `find`, but fits landmarks to each candidate, and counts their confidence for or against it. */
  findFitted<Fit extends { confidence: number }>(
    pyramid: Pyramid,
    wanted: Wanted,
    fitTo: (head: Head) => Fit,
  ): Fit[] {
    return this.search(pyramid, wanted, (head) => {
      const fit = fitTo(head);
      const logOdds = Math.log(fit.confidence / (1 - fit.confidence));
      const say = logOdds > FIT_SAY.against ? Math.min(FIT_SAY.for, logOdds) : FIT_SAY.against;
      return { ...head, score: head.score + say, fit };
    }).map(({ fit }) => fit);
  }

  /** The head that a frame is near, if there may be one. */
  headAt(pyramid: Pyramid, start: Affine): Head | undefined {
    const head = this.examiner.settle(pyramid, start);
    if (!head) return undefined;
    const [direct, mirrored] = [head.frame, compose(head.frame, MIRROR)].map(
      (frame) => this.verifier.look(pyramid, frame)[0]!,
    );
    return { ...head, score: (head.score + direct! + mirrored!) / 3 };
  }

  private search<T extends Head>(
    pyramid: Pyramid,
    wanted: Wanted,
    weigh: (head: Head) => T,
    smallest = 0,
  ): T[] {
    const range = { largest: Infinity, smallest };
    const sure: T[] = [];
    let fair: T | undefined;
    const isSettled = (near: Affine): boolean =>
      sure.some(({ frame, score }) => score >= SCORE.certain && onSameFace(frame, near));
    for (const proposal of this.scanner.propose(pyramid, range)) {
      const seen = isSettled(proposal) ? undefined : this.headAt(pyramid, proposal);
      if (!seen || isSettled(seen.frame)) continue;
      const score = seen.score - handicap(pyramid, seen.frame);
      if (score < SCORE.fair - FIT_SAY.for) continue;
      const head = weigh({ ...seen, score });
      if (head.score >= SCORE.sure) {
        sure.push(head);
        const share = SMALLEST_WANTED[head.score >= SCORE.certain ? wanted : 'all'];
        range.smallest = Math.max(range.smallest, share * scaleOf(head.frame));
      } else if (head.score >= (fair?.score ?? SCORE.fair)) fair = head;
    }
    if (sure.length === 0) return fair ? [fair] : [];
    const best = Math.max(...sure.map(({ score }) => score));
    const needed = wanted === 'largest' ? Math.min(SCORE.certain, best - OUTCLASSED) : SCORE.sure;
    return chooseFaces(
      sure.filter(({ score }) => score >= needed),
      wanted,
    );
  }
}

/** A picture has many more chances to hold a small look-alike than a large one, and its edge hides evidence. */
function handicap({ width, height }: Pyramid, frame: Affine): number {
  const box = headBox({ frame });
  const smallness = Math.log2((LARGE_SHARE * Math.sqrt(width * height)) / box.width);
  const outside =
    1 - sharedArea(box, { x: 0, y: 0, width, height }) / Math.min(box.width ** 2, width * height);
  return HANDICAP.halving * Math.max(0, smallness) + HANDICAP.outside * outside;
}
