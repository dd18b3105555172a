import type { Window } from '../../src/core/detection/cells.ts';
import type { HeadModel } from '../../src/core/detection/head.ts';
import { HeadExaminer } from '../../src/core/detection/head-examiner.ts';
import type { NetworkData } from '../../src/core/detection/network.ts';
import { clamp } from '../../src/core/numbers.ts';
import { DEGREE } from '../../src/core/pose/angles.ts';
import { poseFrame } from '../../src/core/pose/appearance-estimator.ts';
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
import { Camera } from './camera.ts';
import { DecoyMine, pick, type Decoys } from './decoys.ts';
import { Learner, type Course } from './learner.ts';
import type { Example, Material, Source } from './material.ts';
import { JITTER, PITCH_TRUST, PLANS, TERMS, type Jitter, type Plan } from './plan.ts';

/** Errors above this, in radians or boxes, all pull alike. */
const HUBER = 0.04;
/** How much the examiner cares for x, y, log scale, angle and yaw, beside telling faces from decoys. */
const MOVE_WEIGHTS = [0.6, 0.6, 0.4, 0.3, 0.15];

type Lessons = Course['draw'];

const pull = (error: number): number => clamp(error / HUBER, -1, 1);
const chance = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export class HeadTrainer {
  private readonly kernels = loadKernels();
  private readonly random = new Random(1);
  private readonly camera = new Camera(this.kernels, this.random);
  /** Its own camera keeps a scene loaded between faces. */
  private readonly decoyCamera = new Camera(this.kernels, this.random);
  private readonly mine = new DecoyMine(this.kernels, this.random);
  private readonly material: Material;

  constructor(material: Material) {
    this.material = material;
  }

  train(): HeadModel {
    const scanner = this.trainScanner();
    const proposals = this.mine.proposals(scanner, this.material.scenes);
    const examiner = this.trainExaminer(proposals);
    const settled = this.settledExamples(examiner);
    const verifier = this.trainVerifier(settled, this.mine.lures(examiner, proposals));
    return { scanner, examiner, verifier, poser: this.trainPoser(settled), terms: TERMS };
  }

  /** First against any windows, then also against those that it mistook. */
  private trainScanner(): NetworkData {
    const { scenes, examples } = this.material;
    const anywhere = this.mine.anywhere(scenes);
    const some = scenes.filter((_, index) => index % 3 === 0);
    return this.teach(PLANS.scanner, examples, (window, faces, scanner) => {
      const mistaken = scanner && this.mine.proposals(scanner, some);
      const kinds = mistaken ? [anywhere, mistaken, mistaken] : [anywhere];
      return this.amongDecoys(kinds, 0.6, window, this.plainFaces(faces, JITTER.scanned, window));
    });
  }

  /** First against the scanner's mistakes, then also against those that it was itself drawn into. */
  private trainExaminer(proposals: Decoys[]): NetworkData {
    return this.teach(PLANS.examiner, this.material.examples, (window, faces, examiner) => {
      const kinds = examiner ? [proposals, this.mine.lures(examiner, proposals)] : [proposals];
      return this.amongDecoys(kinds, 0.4, window, (features) => {
        const example = faces();
        const jitter = this.random.unit() < 0.6 ? JITTER.proposed : JITTER.settled;
        const { move, side } = this.shootFace(example, jitter, window, features);
        const targets = [
          move.x,
          move.y,
          Math.log(scaleOf(move)),
          angleOf(move),
          side * example.pose.yaw * DEGREE,
        ];
        return (outputs) => {
          outputs[0] = chance(outputs[0]!) - 1;
          targets.forEach(
            (target, i) => (outputs[i + 1] = MOVE_WEIGHTS[i]! * pull(outputs[i + 1]! - target)),
          );
        };
      });
    });
  }

  private trainVerifier(settled: Example[], lures: Decoys[]): NetworkData {
    return this.teach(PLANS.verifier, settled, (window, faces) =>
      this.amongDecoys([lures], 0.6, window, this.plainFaces(faces, JITTER.settled, window)),
    );
  }

  private trainPoser(settled: Example[]): NetworkData {
    const examples = settled.map((example) => ({
      ...example,
      frame: poseFrame(example.frame, example.pose.yaw),
    }));
    return this.teach(PLANS.poser, examples, (window, faces) => (features) => {
      const example = faces();
      const { yaw, pitch, roll } = example.pose;
      const { move, side } = this.shootFace(example, JITTER.posed, window, features);
      const residual = angleOf(move) + side * (roll * DEGREE - angleOf(example.frame));
      const targets = [side * yaw * DEGREE, pitch * DEGREE, residual];
      const weights = [1, PITCH_TRUST[example.source], 1];
      return (outputs) =>
        targets.forEach((target, i) => (outputs[i] = weights[i]! * pull(outputs[i]! - target)));
    });
  }

  /** In the frames that the examiner gives, which are more alike from person to person than the labelled ones. */
  private settledExamples(data: NetworkData): Example[] {
    const examiner = new HeadExaminer(this.kernels, data);
    return this.material.examples.map((example) => ({
      ...example,
      frame: examiner.settle(this.camera.load(example.image), example.frame)?.frame ?? example.frame,
    }));
  }

  /** `lessons` is asked before each round, with the network as it then is. */
  private teach(
    { window, widths, samples, rate, decay, mix }: Plan,
    examples: Example[],
    lessons: (window: Window, faces: () => Example, sofar?: NetworkData) => Lessons,
  ): NetworkData {
    const learner = new Learner(this.kernels, window, widths, this.random);
    const faces = this.sampler(examples, mix);
    samples.forEach((count, round) => {
      const draw = lessons(window, faces, round > 0 ? learner.network : undefined);
      learner.learn({ samples: count, rate, decay, draw });
    });
    return learner.network;
  }

  /** Turned faces are rare among photographs, and steep nods in life, so they are drawn more and less often. */
  private sampler(examples: Example[], mix: Plan['mix']): () => Example {
    const tickets = ({ source, pose }: Example): number => {
      if (source === 'wild' || source === 'studio') return 1 + Math.floor(Math.abs(pose.yaw) / 12);
      return Math.abs(pose.pitch) > 40 ? 1 : 2;
    };
    const urns = Object.groupBy(
      examples.flatMap((example) => Array<Example>(tickets(example)).fill(example)),
      ({ source }) => source,
    );
    const sources = Object.entries(mix).flatMap(([source, count]) =>
      Array<Source>(count).fill(source as Source),
    );
    return () => pick(urns[pick(sources, this.random)]!, this.random);
  }

  private plainFaces(faces: () => Example, jitter: Jitter, window: Window): Lessons {
    return (features) => {
      this.shootFace(faces(), jitter, window, features);
      return (outputs) => (outputs[0] = chance(outputs[0]!) - 1);
    };
  }

  private amongDecoys(kinds: Decoys[][], share: number, window: Window, faces: Lessons): Lessons {
    const decoys = this.mine.stream(kinds);
    return (features) => {
      if (this.random.unit() >= share) return faces(features);
      const { scene, frame } = decoys.next().value;
      const seen = this.jittered(this.random.unit() < 0.5 ? frame : compose(frame, MIRROR), JITTER.settled);
      this.decoyCamera.shoot(scene.image, seen, window, features);
      return (outputs) => outputs.fill(chance(outputs[0]!)).fill(0, 1);
    };
  }

  /** `move` takes the window onto the example's frame; `side` is -1 for a mirror image. */
  private shootFace(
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
    this.camera.shoot(image, seen, window, features);
    return { move: compose(invert(seen), truth), side };
  }

  private jittered(frame: Affine, { shift, scale, degrees }: Jitter): Affine {
    const { random } = this;
    const angle = (random.within(0.5) + random.within(0.5)) * degrees * DEGREE;
    const offset = { x: shift * random.normal(), y: shift * random.normal() };
    return compose(frame, similarity(Math.exp(scale * random.normal()), angle, offset));
  }
}
