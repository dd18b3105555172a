// Upgrades the body of a format 1 file to format 2. Format 1 left its settings in the source, so these are the values
// of release 0.1.0. They must never change, even when the defaults for new models do.
import { similarity } from '../../core/shapes/affine.ts';

const SDM_SETTINGS = {
  start: {
    convergedDistance: 0.35,
    maxMoves: 4,
    redrawBelow: 0.9,
    restartBelow: 0.7,
    restarts: [
      ...[0.72, 1.35].map((scale) => similarity(scale, 0)),
      ...[0.3, -0.3].map((y) => similarity(1, 0, { x: 0, y })),
      ...[0.5, -0.5].map((angle) => similarity(1, angle)),
    ],
  },
  confidence: { failureError: 0.08, maxStep: 0.2, driftWeight: 0.4, driftFloor: 0.005 },
  residuals: {
    regions: 12,
    components: [
      { yaw: 0.05, appearance: 1.6 },
      { yaw: 0.0004, appearance: 0.43 },
      { appearance: 0.08 },
      { appearance: 0.01 },
    ],
    mixture: [
      { variances: [0.01, 0.47, 0.25, 0.64], noise: 0.16, logOdds: -0.7 },
      { variances: [0.01, 25, 30, 13], noise: 3.2, logOdds: 2.4 },
      { variances: [8.7, 0.43, 0.01, 0.38], noise: 0.1, logOdds: -0.3 },
      { variances: [1.5, 0.01, 0.01, 0.01], noise: 0.01, logOdds: -3.4 },
    ],
    maxResidual: 0.25,
  },
  shapePrior: { ownWeight: 1.1, strength: 0.5, scale: 0.0067, neighbourhood: 0.11 },
};

const MULTIVIEW_SETTINGS = {
  hysteresis: 4,
  maxHandovers: 2,
  acceptConfidence: 0.9,
  detectorYawError: 25,
  outsidePenalty: 1.3,
  maxOutside: 13,
};

const AAM_SETTINGS = {
  stepSizes: [1, 0.5, 0.25],
  maxIterations: { regressed: 3, published: 12 },
  minImprovement: 0.01,
  modeLimit: 3.5,
  boxStarts: [similarity(1, 0), similarity(1.25, 0, { x: 0, y: -0.15 }), similarity(0.8, 0)],
  minSideYaw: 20,
  confidence: { midpoint: 0.5, steepness: 10, priorWeight: 0.7 },
};

/** Nothing has been checked yet, so any part may be missing or of another type. */
const fieldsOf = (part: unknown): Record<string, unknown> => Object(part);
const listOf = (part: unknown): Record<string, unknown>[] => (Array.isArray(part) ? part.map(fieldsOf) : []);

function upgradeSdm(part: unknown): unknown {
  const { judge, memory, ...sdm } = fieldsOf(part);
  const { review, ...confidence } = fieldsOf(judge);
  return { ...sdm, settings: SDM_SETTINGS, exemplars: memory, confidence: { ...confidence, refit: review } };
}

export function upgradeFormat1(decoded: unknown): unknown {
  const model = fieldsOf(decoded);
  model.card = { ...fieldsOf(model.card), exactGrey: true, detector: '0.1' };
  switch (model.kind) {
    case 'aam':
      return { ...model, settings: AAM_SETTINGS };
    case 'views': {
      const views = listOf(model.views).map((view) => ({ ...view, model: upgradeSdm(view.model) }));
      return { ...model, settings: MULTIVIEW_SETTINGS, views };
    }
    case 'difference':
      return {
        ...model,
        personals: listOf(model.personals).map((own) => ({ ...own, exemplars: own.memory })),
      };
    default:
      return upgradeSdm(model);
  }
}
