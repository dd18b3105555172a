import type { Window } from '../../src/core/detection/cells.ts';
import type { HeadModel } from '../../src/core/detection/head.ts';
import { HeadFinder } from '../../src/core/detection/head-finder.ts';
import { HeadScanner } from '../../src/core/detection/head-scanner.ts';
import type { NetworkData } from '../../src/core/detection/network.ts';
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
import { distance } from '../../src/core/shapes/shape.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { Camera } from './camera.ts';
import { Learner, type Critic } from './learner.ts';
import type { Example, Material, Scene, Source } from './material.ts';

const TERMS =
  'Trained on faces of 300-W (Sagonas, Tzimiropoulos, Zafeiriou and Pantic, 2013), MUCT (Milborrow, Morkel and ' +
  "Nicolls, 2010), IMM (Nordstrøm, Larsen, Sierakowski and Stegmann, 2004) and Pointing'04 (Gourier, Hall and " +
  'Crowley, 2004). For non-commercial research only.';

export const PLAN = {
  scanner: {
    window: { side: 8, span: 6 },
    widths: [32, 1],
    samples: [60_000, 240_000],
    rate: 2e-3,
    decay: 0.05,
  },
  examiner: {
    window: { side: 12, span: 8.5 },
    widths: [128, 64, 6],
    samples: [150_000, 300_000],
    rate: 1.5e-3,
    decay: 0.05,
  },
  poser: { window: { side: 16, span: 11 }, widths: [96, 64, 3], samples: [250_000], rate: 1e-3, decay: 0.2 },
};
type Plan = typeof PLAN.scanner;

type Mix = Record<Source, number>;
const FINDING_MIX: Mix = { wild: 0.47, studio: 0.13, pointing: 0.4 };
export const POSING_MIX: Mix = { wild: 0.3, studio: 0.1, pointing: 0.6 };

/** Standard deviations of a window from the true frame, in boxes and log scale, and the most that it is turned. */
interface Jitter {
  shift: number;
  scale: number;
  degrees: number;
}
const SCANNED: Jitter = { shift: 0.055, scale: 0.09, degrees: 45 };
const PROPOSED: Jitter = { shift: 0.11, scale: 0.2, degrees: 50 };
const SETTLED: Jitter = { shift: 0.04, scale: 0.06, degrees: 12 };
export const POSED: Jitter = { shift: 0.03, scale: 0.06, degrees: 9 };

/** Errors above this, in radians or boxes, all pull alike. */
const HUBER = 0.04;
/** Windows taken from a scene before the next is loaded. */
const RUN = 4;

interface Decoy {
  scene: Scene;
  frame: Affine;
}

const pull = (error: number): number => Math.max(-1, Math.min(1, error / HUBER));
const chance = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Windows nearly on the face are neither faces nor decoys. */
function isDecoy({ face, crowded }: Scene, frame: Affine): boolean {
  if (!face) return true;
  const [apart, ratio] = [distance(face, frame) / scaleOf(face), scaleOf(frame) / scaleOf(face)];
  if (crowded && apart > 0.8) return false;
  return apart > 0.5 * Math.max(1, ratio) || ratio < 0.5 || ratio > 2.2;
}

export class HeadTrainer {
  private readonly kernels = loadKernels();
  private readonly random = new Random(1);
  private readonly camera = new Camera(this.kernels, this.random);
  /** Its own camera keeps a scene loaded between faces. */
  private readonly decoyCamera = new Camera(this.kernels, this.random);
  private readonly material: Material;

  constructor(material: Material) {
    this.material = material;
  }

  train(): HeadModel {
    const scanner = this.trainScanner();
    const examiner = this.trainExaminer(scanner);
    return { scanner, examiner, poser: this.trainPoser({ scanner, examiner }), terms: TERMS };
  }

  /** First against any windows, then against those that it mistook. */
  trainScanner(): NetworkData {
    const { scenes } = this.material;
    const faces = this.sampler(this.material.examples, FINDING_MIX);
    const anywhere = scenes.map((scene) => this.randomDecoys(scene));
    return this.teach(PLAN.scanner, (window, sofar) => {
      const mistaken = sofar
        ? this.proposals(
            sofar,
            scenes.filter((_, index) => index % 3 === 0),
          )
        : [];
      const decoys = this.decoyStream(sofar ? [anywhere, mistaken, mistaken] : [anywhere]);
      return (features) => {
        if (this.random.unit() < 0.6) return this.shootDecoy(decoys.next().value, window, features);
        this.shootFace(faces(), SCANNED, window, features);
        return (outputs) => (outputs[0] = chance(outputs[0]!) - 1);
      };
    });
  }

  /** First against the scanner's mistakes, then also against those that it was itself drawn into. */
  trainExaminer(scanner: NetworkData): NetworkData {
    const faces = this.sampler(this.material.examples, FINDING_MIX);
    const proposed = this.proposals(scanner, this.material.scenes);
    return this.teach(PLAN.examiner, (window, examiner) => {
      const finder = examiner && new HeadFinder(this.kernels, { scanner, examiner });
      const decoys = this.decoyStream(
        finder ? [proposed, proposed.map((all) => this.lures(finder, all))] : [proposed],
      );
      return (features) => {
        if (this.random.unit() < 0.4) return this.shootDecoy(decoys.next().value, window, features);
        const example = faces();
        const { move, side } = this.shootFace(
          example,
          this.random.unit() < 0.5 ? PROPOSED : SETTLED,
          window,
          features,
        );
        const yaw = side * example.pose.yaw * DEGREE;
        const targets = [move.x, move.y, Math.log(scaleOf(move)), angleOf(move), yaw];
        const weights = [0.6, 0.6, 0.4, 0.3, 0.15];
        return (outputs) => {
          outputs[0] = chance(outputs[0]!) - 1;
          targets.forEach((target, i) => (outputs[i + 1] = weights[i]! * pull(outputs[i + 1]! - target)));
        };
      };
    });
  }

  /** On the frames that the finder gives, which are more alike from person to person than the labelled ones. */
  trainPoser(networks: Pick<HeadModel, 'scanner' | 'examiner'>): NetworkData {
    const finder = new HeadFinder(this.kernels, networks);
    const found = this.material.examples.flatMap((example) => {
      const head = finder.settle(this.camera.load(example.image), example.frame);
      return head ? [{ ...example, frame: poseFrame(head) }] : [];
    });
    const faces = this.sampler(found, POSING_MIX);
    return this.teach(PLAN.poser, (window) => (features) => {
      const example = faces();
      const { yaw, pitch, roll } = example.pose;
      const { move, side } = this.shootFace(example, POSED, window, features);
      const residual = angleOf(move) + side * (roll * DEGREE - angleOf(example.frame));
      const targets = [side * yaw * DEGREE, pitch * DEGREE, residual];
      return (outputs) => targets.forEach((target, i) => (outputs[i] = pull(outputs[i]! - target)));
    });
  }

  /** `lessons` is asked before each round, with the network as it then is. */
  private teach(
    { window, widths, samples, rate, decay }: Plan,
    lessons: (window: Window, sofar?: NetworkData) => (features: Int8Array) => Critic,
  ): NetworkData {
    const learner = new Learner(this.kernels, window, widths, this.random);
    samples.forEach((count, round) => {
      const draw = lessons(window, round > 0 ? learner.network : undefined);
      learner.learn({ samples: count, rate, decay, draw });
    });
    return learner.network;
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.random.below(items.length)]!;
  }

  /** Turned faces are rare among photographs, and steep nods in life, so they are drawn more and less often. */
  private sampler(examples: Example[], mix: Mix): () => Example {
    const tickets = ({ source, pose }: Example): number =>
      source === 'pointing' ? (Math.abs(pose.pitch) > 30 ? 1 : 2) : Math.ceil(0.01 + Math.abs(pose.yaw) / 12);
    const urns = Object.groupBy(
      examples.flatMap((example) => Array<Example>(tickets(example)).fill(example)),
      ({ source }) => source,
    );
    return () => {
      const draw = this.random.unit();
      return this.pick(
        urns[draw < mix.wild ? 'wild' : draw < mix.wild + mix.studio ? 'studio' : 'pointing']!,
      );
    };
  }

  private jittered(frame: Affine, { shift, scale, degrees }: Jitter): Affine {
    const { random } = this;
    const angle = (random.within(0.5) + random.within(0.5)) * degrees * DEGREE;
    const offset = { x: shift * random.normal(), y: shift * random.normal() };
    return compose(frame, similarity(Math.exp(scale * random.normal()), angle, offset));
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

  private shootDecoy({ scene, frame }: Decoy, window: Window, features: Int8Array): Critic {
    const seen = this.jittered(this.random.unit() < 0.5 ? frame : compose(frame, MIRROR), POSED);
    this.decoyCamera.shoot(scene.image, seen, window, features);
    return (outputs) => outputs.fill(0, 1).fill(chance(outputs[0]!), 0, 1);
  }

  /** Each kind lists its decoys scene by scene, and has an equal share. */
  private *decoyStream(kinds: Decoy[][][]): Generator<Decoy, never> {
    const urns = kinds.map((scenes) => scenes.flatMap((decoys) => decoys.map(() => decoys)));
    for (;;) {
      const decoys = this.pick(this.pick(urns));
      for (let count = Math.min(RUN, decoys.length); count > 0; count--) yield this.pick(decoys);
    }
  }

  private randomDecoys(scene: Scene): Decoy[] {
    const { random } = this;
    const { width, height } = scene.image;
    return Array.from({ length: 40 }, () => {
      const size = 22 * (Math.min(width, height) / 22) ** random.unit();
      return { scene, frame: similarity(size, 0, { x: random.below(width), y: random.below(height) }) };
    }).filter(({ frame }) => isDecoy(scene, frame));
  }

  private proposals(data: NetworkData, scenes: Scene[]): Decoy[][] {
    const scanner = new HeadScanner(this.kernels, data);
    return scenes.map((scene) => {
      // Fine scales hold the most windows and the least variety.
      const smallest = Math.max(scene.image.width, scene.image.height) / (this.random.unit() < 0.15 ? 16 : 9);
      return [...scanner.propose(this.decoyCamera.load(scene.image), { largest: Infinity, smallest })]
        .flat()
        .filter((frame) => isDecoy(scene, frame))
        .map((frame) => ({ scene, frame }));
    });
  }

  /** The windows, along the examiner's own moves, that it half believes in. */
  private lures(finder: HeadFinder, decoys: Decoy[]): Decoy[] {
    return decoys.flatMap(({ scene, frame }) => {
      const lures: Decoy[] = [];
      for (let look = 0; look < 3 && isDecoy(scene, frame); look++) {
        const head = finder.examine(this.decoyCamera.load(scene.image), frame);
        if (head.score < -2.5) break;
        lures.push({ scene, frame });
        frame = head.frame;
      }
      return lures;
    });
  }
}
