import type { Window } from '../../src/core/detection/dense-hog.ts';
import type { HeadModel } from '../../src/core/detection/head.ts';
import { HeadRefiner } from '../../src/core/detection/head-refiner.ts';
import type { WindowNetworkData } from '../../src/core/detection/window-network.ts';
import { DEGREE } from '../../src/core/head-geometry/angles.ts';
import { poseFrame } from '../../src/core/measures/pose/appearance-estimator.ts';
import { Random } from '../../src/core/random.ts';
import {
  angleOf,
  compose,
  invert,
  MIRROR,
  scaleOf,
  similarity,
  type Affine,
} from '../../src/core/shapes/affine.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { Augmenter } from './augmenter.ts';
import { NegativeMiner, pick, type Negatives } from './negative-miner.ts';
import {
  huberLoss,
  logisticLoss,
  NetworkTrainer,
  rotationLoss,
  type TrainingRound,
} from './network-trainer.ts';
import { JITTER, PITCH_WEIGHT, PLANS, TERMS, type Jitter, type Plan } from './plan.ts';
import { poseLabel, type Example, type Source, type TrainingData } from './training-data.ts';

/** The weights of x, y, log scale, angle and yaw in the second network's loss, against its cross-entropy. */
const MOVE_WEIGHTS = [0.6, 0.6, 0.4, 0.3, 0.15];

type SampleSource = TrainingRound['draw'];

export class HeadTrainer {
  private readonly kernels = loadKernels();
  private readonly random = new Random(1);
  private readonly augmenter = new Augmenter(this.kernels, this.random);
  /** Negatives have an augmenter of their own, so that their scene stays loaded between faces. */
  private readonly negativeAugmenter = new Augmenter(this.kernels, this.random);
  private readonly miner = new NegativeMiner(this.kernels, this.random);
  private readonly trainingData: TrainingData;

  constructor(trainingData: TrainingData) {
    this.trainingData = trainingData;
  }

  train(): HeadModel {
    const proposal = this.trainProposal();
    const proposals = this.miner.proposals(proposal, this.trainingData.scenes);
    const refinement = this.trainRefinement(proposals);
    const settled = this.settledExamples(refinement);
    const verification = this.trainVerification(settled, this.miner.hardNegatives(refinement, proposals));
    return { proposal, refinement, verification, pose: this.trainPose(settled), terms: TERMS };
  }

  /** Trains against random windows, and then also against its own false positives. */
  private trainProposal(): WindowNetworkData {
    const { scenes, examples } = this.trainingData;
    const anywhere = this.miner.randomWindows(scenes);
    const some = scenes.filter((_, index) => index % 3 === 0);
    return this.trainNetwork(PLANS.proposal, examples, (window, faces, proposal) => {
      const mistaken = proposal && this.miner.proposals(proposal, some);
      const kinds = mistaken ? [anywhere, mistaken, mistaken] : [anywhere];
      return this.withNegatives(kinds, 0.6, window, this.plainFaces(faces, JITTER.scanned, window));
    });
  }

  /** Trains against the first network's false positives, and then also against its own. */
  private trainRefinement(proposals: Negatives[]): WindowNetworkData {
    return this.trainNetwork(PLANS.refinement, this.trainingData.examples, (window, faces, refinement) => {
      const kinds = refinement ? [proposals, this.miner.hardNegatives(refinement, proposals)] : [proposals];
      return this.withNegatives(kinds, 0.4, window, (features) => {
        const example = faces();
        const jitter = this.random.unit() < 0.6 ? JITTER.proposed : JITTER.settled;
        const { move, side } = this.describeFace(example, jitter, window, features);
        const targets = [
          move.x,
          move.y,
          Math.log(scaleOf(move)),
          angleOf(move),
          side * example.pose.yaw * DEGREE,
        ];
        return logisticLoss(true, huberLoss(targets, MOVE_WEIGHTS));
      });
    });
  }

  private trainVerification(settled: Example[], hardNegatives: Negatives[]): WindowNetworkData {
    return this.trainNetwork(PLANS.verification, settled, (window, faces) =>
      this.withNegatives([hardNegatives], 0.6, window, this.plainFaces(faces, JITTER.settled, window)),
    );
  }

  private trainPose(settled: Example[]): WindowNetworkData {
    const examples = settled.map((example) => ({
      ...example,
      frame: poseFrame(example.frame, example.pose.yaw),
      pose: poseLabel(example),
    }));
    return this.trainNetwork(PLANS.pose, examples, (window, faces) => (features) => {
      const example = faces();
      const { yaw, pitch, roll } = example.pose;
      const { move, side } = this.describeFace(example, JITTER.posed, window, features);
      const residual = angleOf(move) + side * (roll * DEGREE - angleOf(example.frame));
      return rotationLoss([side * yaw * DEGREE, pitch * DEGREE, residual], PITCH_WEIGHT[example.source]);
    });
  }

  /** The examples in the frames that the detector gives, which vary less between people than the labelled ones. */
  private settledExamples(data: WindowNetworkData): Example[] {
    const refinement = new HeadRefiner(this.kernels, data);
    return this.trainingData.examples.map((example) => ({
      ...example,
      frame: refinement.refine(this.augmenter.load(example.image), example.frame)?.frame ?? example.frame,
    }));
  }

  /** `samplesFor` is called before each round, with the network as it then is. */
  private trainNetwork(
    { window, widths, samples, rate, decay, mix }: Plan,
    examples: Example[],
    samplesFor: (window: Window, faces: () => Example, sofar?: WindowNetworkData) => SampleSource,
  ): WindowNetworkData {
    const trainer = new NetworkTrainer(this.kernels, window, widths, this.random);
    const faces = this.sampler(examples, mix);
    samples.forEach((count, round) => {
      const draw = samplesFor(window, faces, round > 0 ? trainer.network : undefined);
      trainer.train({ samples: count, rate, decay, draw });
    });
    return trainer.network;
  }

  /** Turned faces are rare among photographs, and steep nods in life, so they are drawn more and less often. */
  private sampler(examples: Example[], mix: Plan['mix']): () => Example {
    const weight = ({ source, pose }: Example): number => {
      if (source === 'wild' || source === 'studio') return 1 + Math.floor(Math.abs(pose.yaw) / 12);
      if (source === 'aflw') return 1 + Math.floor(Math.abs(pose.yaw) / 30);
      return Math.abs(pose.pitch) > 40 ? 1 : 2;
    };
    const pools = Object.groupBy(
      examples.flatMap((example) => Array<Example>(weight(example)).fill(example)),
      ({ source }) => source,
    );
    const sources = Object.entries(mix).flatMap(([source, count]) =>
      Array<Source>(count).fill(source as Source),
    );
    return () => pick(pools[pick(sources, this.random)]!, this.random);
  }

  private plainFaces(faces: () => Example, jitter: Jitter, window: Window): SampleSource {
    return (features) => {
      this.describeFace(faces(), jitter, window, features);
      return logisticLoss(true);
    };
  }

  private withNegatives(
    kinds: Negatives[][],
    share: number,
    window: Window,
    faces: SampleSource,
  ): SampleSource {
    const negatives = this.miner.stream(kinds);
    return (features) => {
      if (this.random.unit() >= share) return faces(features);
      const { scene, frame } = negatives.next().value;
      const seen = this.jittered(this.random.unit() < 0.5 ? frame : compose(frame, MIRROR), JITTER.settled);
      // Negatives wear masks too, or a mask alone would pass for a face.
      const wearer = this.random.unit() < 0.5 ? { frame: seen, yaw: 0 } : undefined;
      this.negativeAugmenter.describe(scene.image, seen, window, features, wearer);
      return logisticLoss(false);
    };
  }

  /** `move` takes the window onto the example's frame; `side` is -1 for a mirror image. */
  private describeFace(
    { image, frame, pose }: Example,
    jitter: Jitter,
    window: Window,
    features: Int8Array,
  ): { move: Affine; side: number } {
    const side = this.random.unit() < 0.5 ? 1 : -1;
    const truth = side > 0 ? frame : compose(frame, MIRROR);
    // A profile's nods already turn it in the picture.
    const degrees = jitter.degrees * (0.5 + 0.8 * Math.cos(pose.yaw * DEGREE));
    const seen = this.jittered(truth, { ...jitter, degrees });
    this.augmenter.describe(image, seen, window, features, { frame, yaw: pose.yaw });
    return { move: compose(invert(seen), truth), side };
  }

  private jittered(frame: Affine, { shift, scale, degrees }: Jitter): Affine {
    const { random } = this;
    const angle = (random.within(0.5) + random.within(0.5)) * degrees * DEGREE;
    const offset = { x: shift * random.normal(), y: shift * random.normal() };
    return compose(frame, similarity(Math.exp(scale * random.normal()), angle, offset));
  }
}
