import type { Window } from '../../src/core/detection/dense-hog.ts';
import type { HeadModel } from '../../src/core/detection/head.ts';
import { HeadRefiner } from '../../src/core/detection/head-refiner.ts';
import type { WindowNetworkData } from '../../src/core/detection/window-network.ts';
import { clamp } from '../../src/core/numbers.ts';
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
import { NetworkTrainer, type TrainingRound } from './network-trainer.ts';
import type { Example, TrainingData, Source } from './training-data.ts';
import { JITTER, PITCH_WEIGHT, PLANS, TERMS, type Jitter, type Plan } from './plan.ts';

/** Errors above this, in radians or boxes, all pull alike. */
const HUBER = 0.04;
/** How much the examiner cares for x, y, log scale, angle and yaw, beside telling faces from decoys. */
const MOVE_WEIGHTS = [0.6, 0.6, 0.4, 0.3, 0.15];

type SampleSource = TrainingRound['draw'];

const huberGradient = (error: number): number => clamp(error / HUBER, -1, 1);
const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export class HeadTrainer {
  private readonly kernels = loadKernels();
  private readonly random = new Random(1);
  private readonly augmenter = new Augmenter(this.kernels, this.random);
  /** Its own camera keeps a scene loaded between faces. */
  private readonly negativeAugmenter = new Augmenter(this.kernels, this.random);
  private readonly miner = new NegativeMiner(this.kernels, this.random);
  private readonly trainingData: TrainingData;

  constructor(trainingData: TrainingData) {
    this.trainingData = trainingData;
  }

  train(): HeadModel {
    const scanner = this.trainScanner();
    const proposals = this.miner.proposals(scanner, this.trainingData.scenes);
    const examiner = this.trainExaminer(proposals);
    const settled = this.settledExamples(examiner);
    const verifier = this.trainVerifier(settled, this.miner.hardNegatives(examiner, proposals));
    return { scanner, examiner, verifier, poser: this.trainPoser(settled), terms: TERMS };
  }

  /** First against any windows, then also against those that it mistook. */
  private trainScanner(): WindowNetworkData {
    const { scenes, examples } = this.trainingData;
    const anywhere = this.miner.randomWindows(scenes);
    const some = scenes.filter((_, index) => index % 3 === 0);
    return this.trainNetwork(PLANS.scanner, examples, (window, faces, scanner) => {
      const mistaken = scanner && this.miner.proposals(scanner, some);
      const kinds = mistaken ? [anywhere, mistaken, mistaken] : [anywhere];
      return this.withNegatives(kinds, 0.6, window, this.plainFaces(faces, JITTER.scanned, window));
    });
  }

  /** First against the scanner's mistakes, then also against those that it was itself drawn into. */
  private trainExaminer(proposals: Negatives[]): WindowNetworkData {
    return this.trainNetwork(PLANS.examiner, this.trainingData.examples, (window, faces, examiner) => {
      const kinds = examiner ? [proposals, this.miner.hardNegatives(examiner, proposals)] : [proposals];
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
        return (outputs) => {
          outputs[0] = sigmoid(outputs[0]!) - 1;
          targets.forEach(
            (target, i) => (outputs[i + 1] = MOVE_WEIGHTS[i]! * huberGradient(outputs[i + 1]! - target)),
          );
        };
      });
    });
  }

  private trainVerifier(settled: Example[], hardNegatives: Negatives[]): WindowNetworkData {
    return this.trainNetwork(PLANS.verifier, settled, (window, faces) =>
      this.withNegatives([hardNegatives], 0.6, window, this.plainFaces(faces, JITTER.settled, window)),
    );
  }

  private trainPoser(settled: Example[]): WindowNetworkData {
    const examples = settled.map((example) => ({
      ...example,
      frame: poseFrame(example.frame, example.pose.yaw),
    }));
    return this.trainNetwork(PLANS.poser, examples, (window, faces) => (features) => {
      const example = faces();
      const { yaw, pitch, roll } = example.pose;
      const { move, side } = this.describeFace(example, JITTER.posed, window, features);
      const residual = angleOf(move) + side * (roll * DEGREE - angleOf(example.frame));
      const targets = [side * yaw * DEGREE, pitch * DEGREE, residual];
      const weights = [1, PITCH_WEIGHT[example.source], 1];
      return (outputs) =>
        targets.forEach((target, i) => (outputs[i] = weights[i]! * huberGradient(outputs[i]! - target)));
    });
  }

  /** In the frames that the examiner gives, which are more alike from person to person than the labelled ones. */
  private settledExamples(data: WindowNetworkData): Example[] {
    const examiner = new HeadRefiner(this.kernels, data);
    return this.trainingData.examples.map((example) => ({
      ...example,
      frame: examiner.refine(this.augmenter.load(example.image), example.frame)?.frame ?? example.frame,
    }));
  }

  /** `lessons` is asked before each round, with the network as it then is. */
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
      return (outputs) => (outputs[0] = sigmoid(outputs[0]!) - 1);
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
      this.negativeAugmenter.describe(scene.image, seen, window, features);
      return (outputs) => outputs.fill(sigmoid(outputs[0]!)).fill(0, 1);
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
    this.augmenter.describe(image, seen, window, features);
    return { move: compose(invert(seen), truth), side };
  }

  private jittered(frame: Affine, { shift, scale, degrees }: Jitter): Affine {
    const { random } = this;
    const angle = (random.within(0.5) + random.within(0.5)) * degrees * DEGREE;
    const offset = { x: shift * random.normal(), y: shift * random.normal() };
    return compose(frame, similarity(Math.exp(scale * random.normal()), angle, offset));
  }
}
