import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, MIRROR, scaleOf, type Affine } from '../shapes/affine.ts';
import { onSameFace, type Head, type HeadModel } from './head.ts';
import { HeadExaminer } from './head-examiner.ts';
import { HeadScanner } from './head-scanner.ts';
import { Network } from './network.ts';
import { SMALLEST_WANTED, type SizeRange, type Wanted } from './scan-sizes.ts';

export const SURE_SCORE = 3;
/** Enough for a picture's only face. */
export const FAIR_SCORE = 0;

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

  /** The sure heads from the largest, or failing those the likeliest fair one. */
  find(pyramid: Pyramid, wanted: Wanted): Head[] {
    const range = { largest: Infinity, smallest: 0 };
    const heads: Head[] = [];
    for (const head of this.candidates(pyramid, range)) {
      heads.push(head);
      if (head.score >= SURE_SCORE)
        range.smallest = Math.max(range.smallest, SMALLEST_WANTED[wanted] * scaleOf(head.frame));
    }
    const kept: Head[] = [];
    for (const head of heads.sort((a, b) => b.score - a.score)) {
      const isNew = !kept.some(({ frame }) => onSameFace(frame, head.frame));
      if (isNew && head.score >= (kept.length > 0 ? SURE_SCORE : FAIR_SCORE)) kept.push(head);
    }
    return kept
      .sort((a, b) => scaleOf(b.frame) - scaleOf(a.frame))
      .slice(0, wanted === 'largest' ? 1 : undefined);
  }

  /** All that may be faces, roughly from the largest. A face may come again until it has come as a sure one. */
  *candidates(pyramid: Pyramid, range: SizeRange): Generator<Head> {
    const sure: Affine[] = [];
    for (const proposal of this.scanner.propose(pyramid, range)) {
      if (sure.some((frame) => onSameFace(frame, proposal))) continue;
      const head = this.headAt(pyramid, proposal);
      if (!head) continue;
      if (head.score >= SURE_SCORE) sure.push(head.frame);
      yield head;
    }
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
}
