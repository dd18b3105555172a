import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, MIRROR, scaleOf, type Affine } from '../shapes/affine.ts';
import { intersectionArea } from '../shapes/shape.ts';
import { selectFaces, onSameFace, MIN_RELATIVE_SIZE, type WantedFaces } from './face-selection.ts';
import { headBox, type Head, type HeadModel } from './head.ts';
import { HeadProposer } from './head-proposer.ts';
import { HeadRefiner } from './head-refiner.ts';
import { WindowNetwork } from './window-network.ts';

/** In log odds. A weak head counts only if it is the picture's best. A certain one suppresses nearby proposals. */
export const SCORE = { weak: 1, confident: 5, certain: 9 };
/** A head this far behind the best may be a print or a mask, so it does not count as the largest unless certain. */
const MAX_SCORE_GAP = 4;
/** Limits what a landmark fit adds to a score. It subtracts less, since a model cannot fit views that it lacks. */
const FIT_LOG_ODDS = { max: 4, min: -1.5 };
/** Log odds are subtracted for each halving below `LARGE_SHARE` of the picture, and for lying outside it. */
const PENALTY = { halving: 1.2, outside: 6 };
const LARGE_SHARE = 0.35;

/** Detects faces from profile to profile with three networks, as in MTCNN: proposal, refinement and verification. */
export class HeadDetector {
  private readonly proposer: HeadProposer;
  private readonly refiner: HeadRefiner;
  private readonly verifier: WindowNetwork;

  constructor(kernels: Kernels, { scanner, examiner, verifier }: Omit<HeadModel, 'poser' | 'terms'>) {
    this.proposer = new HeadProposer(kernels, scanner);
    this.refiner = new HeadRefiner(kernels, examiner);
    this.verifier = new WindowNetwork(kernels, verifier);
  }

  /** Returns the confident heads, largest first, or else the best weak one. `smallest` is in pixels. */
  find(pyramid: Pyramid, wanted: WantedFaces, smallest = 0): Head[] {
    return this.search(pyramid, wanted, (head) => head, smallest);
  }

  /** Like `find`, but fits landmarks to each candidate, and counts their confidence for or against it. */
  findFitted<Fit extends { confidence: number }>(
    pyramid: Pyramid,
    wanted: WantedFaces,
    fitTo: (head: Head) => Fit,
  ): Fit[] {
    return this.search(pyramid, wanted, (head) => {
      const fit = fitTo(head);
      const logOdds = Math.log(fit.confidence / (1 - fit.confidence));
      const fitScore = logOdds > FIT_LOG_ODDS.min ? Math.min(FIT_LOG_ODDS.max, logOdds) : FIT_LOG_ODDS.min;
      return { ...head, score: head.score + fitScore, fit };
    }).map(({ fit }) => fit);
  }

  /** Refines and verifies the head near `start`, if there is one. */
  headAt(pyramid: Pyramid, start: Head['frame']): Head | undefined {
    const head = this.refiner.refine(pyramid, start);
    if (!head) return undefined;
    const [direct, mirrored] = [head.frame, compose(head.frame, MIRROR)].map(
      (frame) => this.verifier.predict(pyramid, frame)[0]!,
    );
    return { ...head, score: (head.score + direct! + mirrored!) / 3 };
  }

  private search<T extends Head>(
    pyramid: Pyramid,
    wanted: WantedFaces,
    rescore: (head: Head) => T,
    smallest = 0,
  ): T[] {
    const range = { largest: Infinity, smallest };
    const confident: T[] = [];
    let weak: T | undefined;
    const isDetected = (near: Affine): boolean =>
      confident.some(({ frame, score }) => score >= SCORE.certain && onSameFace(frame, near));
    for (const proposal of this.proposer.propose(pyramid, range)) {
      const candidate = isDetected(proposal) ? undefined : this.headAt(pyramid, proposal);
      if (!candidate || isDetected(candidate.frame)) continue;
      const score = candidate.score - priorPenalty(pyramid, candidate.frame);
      if (score < SCORE.weak - FIT_LOG_ODDS.max) continue;
      const head = rescore({ ...candidate, score });
      if (head.score >= SCORE.confident) {
        confident.push(head);
        const share = MIN_RELATIVE_SIZE[head.score >= SCORE.certain ? wanted : 'all'];
        range.smallest = Math.max(range.smallest, share * scaleOf(head.frame));
      } else if (head.score >= (weak?.score ?? SCORE.weak)) weak = head;
    }
    if (confident.length === 0) return weak ? [weak] : [];
    const best = Math.max(...confident.map(({ score }) => score));
    const needed = wanted === 'largest' ? Math.min(SCORE.certain, best - MAX_SCORE_GAP) : SCORE.confident;
    return selectFaces(
      confident.filter(({ score }) => score >= needed),
      wanted,
    );
  }
}

/** Small false positives are far more common than large ones, and a face at the edge gives less evidence. */
function priorPenalty({ width, height }: Pyramid, frame: Affine): number {
  const box = headBox({ frame });
  const smallness = Math.log2((LARGE_SHARE * Math.sqrt(width * height)) / box.width);
  const outside =
    1 - intersectionArea(box, { x: 0, y: 0, width, height }) / Math.min(box.width ** 2, width * height);
  return PENALTY.halving * Math.max(0, smallness) + PENALTY.outside * outside;
}
