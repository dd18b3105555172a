import { hash } from 'node:crypto';
import { fitHead } from '../../src/core/head-geometry/pose-from-landmarks.ts';
import { pointErrors } from '../../src/core/metrics/face-error.ts';
import { VIEW_RANGES } from '../../src/core/models/interface/yaw-range.ts';
import { Cascade, loadStage, startAt } from '../../src/core/models/sdm/fit/cascade.ts';
import { learnHiddenPast } from '../../src/core/models/sdm/fit/hidden-points.ts';
import type { PatchNetworkData, SdmModel, StageData } from '../../src/core/models/sdm/fit/model.ts';
import { PatchNetwork } from '../../src/core/models/sdm/fit/patch-network.ts';
import { UNCALIBRATED } from '../../src/core/models/sdm/train/calibration.ts';
import { SDM_DEFAULTS } from '../../src/core/models/sdm/train/presets.ts';
import { mean } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { IDENTITY } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { POINTS } from '../profiles/shapes-3d.ts';
import type { Example } from './examples.ts';
import { CONFIDENCE, INITIALISER, REFINER, STAGES, TERMS } from './plan.ts';
import { Sampler } from './sampler.ts';
import { trainNetworks, trainStage, type Steps, type Training } from './train-cascade.ts';
import { calibrated, trainConfidence } from './train-confidence.ts';

const SEED = 1;
/** Of 256. These photos, and what was synthesised from them, only calibrate the confidence. */
const HELD_OUT = 14;
const CHIN = 8;
const RESTART_FROM_SCORE = 3;

/** Runs one phase of the training. A caller may keep its result, to take the training up again later. */
export type RunPhase = <Result>(name: string, train: () => Result) => Result;

function isHeldOut({ name }: Example): boolean {
  // The faces of one photo end in _1, _2 and so on.
  return hash('sha256', name.replace(/_\d\.jpg$/, ''), 'buffer')[0]! < HELD_OUT;
}

/** The far jaw is drawn on the outline, where it is seen until the far eye goes behind the nose. */
function hiddenPastOf(examples: Example[]): number[] {
  const labels = examples.flatMap(({ source, label, hidden }) => {
    if (source !== 'synthesised') return [];
    const { yaw } = fitHead(label, face68)!.pose;
    return {
      yaw: Math.abs(yaw),
      hidden: new Set(hidden!.map((point) => (yaw < 0 ? face68.mirror[point]! : point))),
    };
  });
  const past = learnHiddenPast(labels, face68.pointCount);
  return past.map((yaw, point) => (point < CHIN ? Math.max(yaw, past[39]!) : yaw));
}

function stageErrors({ sampler, meanShape }: Training, before: Steps, stages: Steps): number[] {
  const errors = span(1, 30).flatMap(() =>
    sampler.batch({ mix: { wild: 1 }, degraded: 0 }).map(({ image, label, unit }) => {
      const fit = new Cascade([...before], meanShape).run(image, startAt(IDENTITY, meanShape));
      return stages.map((stage) => {
        stage.advance(image, fit);
        return pointErrors(label, fit.shape, POINTS).mean / unit;
      });
    }),
  );
  return stages.map((_, stage) => mean(errors.map((own) => own[stage]!)));
}

/** The mean shape and the placements in boxes are those of a frontal model, such as `face68`. */
export function trainDefaultModel(
  examples: Example[],
  { meanShape, placements }: Pick<SdmModel, 'meanShape' | 'placements'>,
  runPhase: RunPhase = (_, train) => train(),
): SdmModel {
  const kernels = loadKernels();
  const random = new Random(SEED);
  const samplerOf = (some: Example[]): Sampler =>
    new Sampler(kernels, some, { meanShape, placements }, random);
  const [learnt, heldOut] = [examples.filter((one) => !isHeldOut(one)), examples.filter(isHeldOut)];
  const training = { kernels, meanShape, random, sampler: samplerOf(learnt) };
  const load = (networks: PatchNetworkData[]): Steps =>
    networks.map((data) => new PatchNetwork(kernels, data, meanShape));

  const initialiser = runPhase('initialiser', () => trainNetworks(training, [], INITIALISER));
  const steps = [...load(initialiser)];
  const stages = STAGES.features.map((features, index): StageData => {
    const stage = runPhase(`stage ${index + 1}`, () => trainStage(training, steps, features, STAGES));
    steps.push(loadStage(kernels, stage, meanShape));
    return stage;
  });
  const errors = stageErrors(training, steps.slice(0, initialiser.length), steps.slice(initialiser.length));
  const refiner = runPhase('refiner', () => trainNetworks(training, steps, REFINER));
  steps.push(...load(refiner));
  const network = runPhase('confidence', () => trainConfidence(training, steps, CONFIDENCE));
  const calibration = {
    sampler: samplerOf(heldOut),
    faces: heldOut.filter(({ source }) => source !== 'synthesised').length,
  };
  const faces = learnt.filter(({ source }) => source !== 'synthesised').length;
  const model = {
    card: {
      kind: 'sdm',
      scheme: face68.id,
      preset: 'any yaw',
      seed: SEED,
      stages: stages.length,
      repeats: 1,
      refined: true,
      faces,
      subjects: [],
      stageErrors: errors,
      views: [{ from: 0, to: VIEW_RANGES.profile.to, faces }],
      terms: TERMS,
      adaptations: [],
    },
    settings: {
      ...SDM_DEFAULTS,
      start: { ...SDM_DEFAULTS.start, restartFromScore: RESTART_FROM_SCORE },
      confidence: { ...SDM_DEFAULTS.confidence, driftWeight: CONFIDENCE.driftWeight },
    },
    meanShape,
    samples: STAGES.samples,
    placements,
    locator: [],
    initialiser,
    stages,
    refiner,
    confidence: { network, calibration: { face: UNCALIBRATED, point: UNCALIBRATED } },
    hiddenPast: hiddenPastOf(examples),
  };
  return { ...model, confidence: calibrated(training, steps, model, calibration, CONFIDENCE) };
}
