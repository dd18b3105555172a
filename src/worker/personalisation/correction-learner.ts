import { LRUCache } from 'lru-cache';
import type { Correction, CorrectionOutcome } from '../../contracts/personalise.ts';
import { personalOf, sdmsOf, type PersonalParameters } from '../../core/models/sdm/adapt/personal.ts';
import { faceSize, landmarksBySize } from '../../core/editing/face-size.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { learnerFor, type AnyStudy, type Learner } from '../../core/models/learner.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { labelQuality } from '../../core/audit/label-quality.ts';
import { converterTo, schemeById } from '../../core/shapes/schemes.ts';
import { loadViews, type ViewModel } from '../../core/models/multiview/view-model.ts';
import { withSideViews } from '../../core/models/multiview/with-side-views.ts';
import { decodedFrames, skippedFrame, type DecodingContext } from '../decoded-frames.ts';
import { adaptedKey } from '../models/picture-key.ts';
import { loadKernels } from '../resources.ts';
import type { BaseModel } from './base-model.ts';

/** The corrections of a few subjects, with the versions that Undo may bring back. */
const KEPT_SAMPLES = 64;
/** A second face of this size, against the largest, may just as well be the subject's. */
const AMBIGUOUS_SIZE = 0.6;
/**
 * The NME that the confidence estimator expects of a label. It is lower for nearly all finished labels of 300-W and AFLW,
 * and higher for most shapes that lie a tenth of the eye distance off the face.
 */
const MAX_EXPECTED_ERROR = 0.1;

/** What is taken from one correction's picture. */
interface Sample {
  study: AnyStudy;
  picture: string;
  expectedError: number;
}

type Refusal = Extract<CorrectionOutcome, { refusal: string }>;

/** Learns one base model's corrections. Only those that are new to it are decoded. */
export class CorrectionLearner {
  readonly base: BaseModel;
  private readonly learner: Learner;
  private readonly stances: ViewModel[];
  private readonly pyramid: Pyramid;
  private readonly samples = new LRUCache<string, Sample | Refusal>({ max: KEPT_SAMPLES });

  constructor(base: BaseModel) {
    const kernels = loadKernels();
    this.base = base;
    this.learner = learnerFor(kernels, base);
    this.stances = loadViews(kernels, 'kind' in base ? base : withSideViews(base, undefined));
    this.pyramid = new Pyramid(kernels);
  }

  async learn(
    corrections: readonly Correction[],
    context: DecodingContext,
  ): Promise<{ personals?: PersonalParameters[]; outcomes: CorrectionOutcome[] }> {
    const samples = new Map(corrections.map((one) => [one, this.samples.get(one.key)]));
    const unread = corrections.filter((one) => !samples.get(one));
    for await (const decoded of decodedFrames<GreyImage, Correction>(unread, context)) {
      const { frame } = decoded;
      if ('fault' in decoded) samples.set(frame, { refusal: skippedFrame(decoded).reason, unreadable: true });
      else {
        const faces = frame.faces.map((face) => inDisplayPixels(decoded.image, face));
        samples.set(frame, this.sampleOf({ ...frame, faces }, decoded.image));
        this.samples.set(frame.key, samples.get(frame));
      }
    }
    const studies: AnyStudy[] = [];
    const outcomes = corrections.map((correction): CorrectionOutcome => {
      const sample = samples.get(correction)!;
      if ('refusal' in sample) return sample;
      // A covered face looks as wrong to the model as a misplaced label does, so a person's approval has the last word.
      if (sample.expectedError > MAX_EXPECTED_ERROR && !correction.approved)
        return {
          refusal:
            'Its points do not seem to lie on a face yet. Finish the label, or approve it if it is right.',
        };
      studies.push(sample.study);
      return { picture: sample.picture };
    });
    const personals = studies.length > 0 ? sdmsOf(this.learner.taught(studies)).map(personalOf) : undefined;
    return { personals, outcomes };
  }

  private sampleOf({ faces, media }: Correction, image: GreyImage): Sample | Refusal {
    const scheme = schemeById(this.base.card.scheme);
    const [own, second] = landmarksBySize(faces);
    if (second && faceSize(second.points) > AMBIGUOUS_SIZE * faceSize(own!.points))
      return { refusal: 'It has several faces of like size, and any may be the subject’s.' };
    const label = converterTo(scheme)(own!.points, own!.scheme);
    if (!label) return { refusal: `Its points (${own!.scheme}) do not map to the model’s (${scheme.id}).` };
    const view = unwarped(this.pyramid.load(image));
    const outcome = this.learner.study(view, label);
    if ('refusal' in outcome) return outcome;
    const expectedError = labelQuality(this.stances, view, { scheme: scheme.id, points: label })!.error;
    return { study: outcome.study, picture: adaptedKey(image, { media }), expectedError };
  }
}
