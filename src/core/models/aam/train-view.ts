import { UPRIGHT, type HaarScan, type ViolaJones } from '../../detection/viola-jones.ts';
import { meanHead } from '../../head-geometry/pose-from-landmarks.ts';
import { instanceOf, meanOf } from '../../linalg/pca.ts';
import { pointErrors } from '../../metrics/face-error.ts';
import { compose, scaleOf, similarity, transformShape } from '../../shapes/affine.ts';
import { meanShapeOf } from '../../shapes/mean-shape.ts';
import { normalisingLength } from '../../shapes/normalising-length.ts';
import { learnPlacement, type Placement } from '../../shapes/placement.ts';
import { span, type Scheme } from '../../shapes/scheme.ts';
import { boundingBox, boxCentre, distance, longerSide, type Shape } from '../../shapes/shape.ts';
import { meshOf } from './mesh.ts';
import {
  DISPLAY_TEXTURE_SIZE,
  type AamView,
  type Level,
  type Mesh,
  type QuantisedPca,
  type ViewName,
} from './model.ts';
import { AAM_DEFAULTS, type AamPreset } from './presets.ts';
import { standardise, TextureSampler } from './texture-sampler.ts';
import { pack, trainLevel, type EncodedExample, type TrainingContext } from './train-level.ts';
import { imageOfExample, randomSimilarity, subsample, type TrainingExample } from './training-example.ts';
import { AamViewFitter } from './view-fitter.ts';

const DISPLAY_MODES = 10;
const DISPLAY_FACES = 1500;
const CHECKED_FACES = 150;
/** About how far a detector's box is from where it usually is, in view units. */
const BOX_SHIFT = 0.06;
/** A point this far to the side of the mean head's midline is hidden when that side turns away. */
const OFF_MIDLINE = 0.05;
/** The least gap between the typical errors of good and failed fits, by which confidence is divided. */
const MIN_ERROR_GAP = 0.02;
/** This placement is used for a detector that finds none of the training faces. */
const CENTRED: Placement = { x: 0, y: 0.1, scale: 0.8 };

export interface TrainedView {
  model: AamView;
  /** The mean error of the checked faces after each level, as NME. */
  levelErrors: number[];
}

function inViewUnits(shape: Shape): Shape<'canonical'> {
  const box = boundingBox(shape);
  const scale = 1 / longerSide(box);
  const { x, y } = boxCentre(box);
  return transformShape(similarity(scale, 0, { x: -scale * x, y: -scale * y }), shape);
}

function farSide(scheme: Scheme, name: ViewName): number[] {
  const head = meanHead(scheme);
  const side = { left: -1, frontal: 0, right: 1 }[name];
  return span(0, scheme.pointCount - 1).filter((point) => side * head[3 * point]! > OFF_MIDLINE);
}

/** c is uncorrelated and of unit variance, so a mode's regression is a weighted mean. */
function trainDisplayTexture(
  { kernels, pyramid }: TrainingContext,
  mesh: Mesh,
  all: readonly EncodedExample[],
): QuantisedPca {
  using _ = kernels.heap.scope();
  const sampler = new TextureSampler(kernels, mesh, { size: DISPLAY_TEXTURE_SIZE, edges: false });
  const faces = subsample(all, DISPLAY_FACES);
  const pictures = faces.map((face) =>
    standardise(sampler.pixels(imageOfExample(pyramid, face), face.pose, face.aligned).slice()),
  );
  const mean = meanOf(pictures);
  for (const picture of pictures) for (let i = 0; i < mean.length; i++) picture[i]! -= mean[i]!;
  const modes = faces[0]!.c.slice(0, DISPLAY_MODES).map((_c, k) =>
    instanceOf(
      { mean: mean.map(() => 0), modes: pictures },
      faces.map(({ c }) => c[k]! / faces.length),
    ),
  );
  return pack(kernels, { mean, modes });
}

function placementFor(
  { pyramid }: TrainingContext,
  detector: ViolaJones,
  faces: readonly EncodedExample[],
  scan: HaarScan,
): Placement {
  const found = faces.flatMap((face) => {
    const unit = scaleOf(face.pose);
    pyramid.load(face.image);
    const oriented = { ...scan, mirrored: scan.mirrored !== face.mirrored };
    const [best] = [
      ...detector.detect(pyramid, oriented, { smallest: 0.9 * unit, largest: 2.4 * unit }),
    ].toSorted((a, b) => b.windows - a.windows);
    const box = best && (face.mirrored ? { ...best.box, x: -best.box.x - best.box.width } : best.box);
    return box && distance(boxCentre(box), face.pose) < 0.6 * unit ? [{ frame: face.pose, box }] : [];
  });
  return found.length > 0 ? learnPlacement(found) : CENTRED;
}

/** Measures the typical errors by fitting training faces from starts on the face and off it. */
function measureErrors(
  { kernels, pyramid, random }: TrainingContext,
  model: Mesh & { levels: Level[] },
  faces: readonly EncodedExample[],
): Pick<AamView, 'errors'> & Pick<TrainedView, 'levelErrors'> {
  using _ = kernels.heap.scope();
  const fitter = new AamViewFitter(kernels, model, AAM_DEFAULTS);
  const errors = { fitted: 0, lost: 0 };
  const levelErrors = model.levels.map(() => 0);
  for (const face of faces) {
    const image = imageOfExample(pyramid, face);
    const matches = fitter.fromPose(image, compose(face.pose, randomSimilarity(random, BOX_SHIFT)));
    const points = span(0, face.label.length / 2 - 1);
    matches.forEach(({ shape }, level) => {
      levelErrors[level]! += pointErrors(face.label, shape, points).mean / scaleOf(face.pose) / faces.length;
    });
    errors.fitted += matches.at(-1)!.error / faces.length;
    const offFace = similarity(0.6, Math.PI / 2 + Math.PI * random.unit(), {
      x: random.within(0.6),
      y: random.within(0.6),
    });
    errors.lost += fitter.fromPose(image, compose(face.pose, offFace)).at(-1)!.error / faces.length;
  }
  return { errors: { ...errors, lost: Math.max(errors.lost, errors.fitted + MIN_ERROR_GAP) }, levelErrors };
}

/** Yields the number of levels that are done. */
export function* trainView(
  context: TrainingContext,
  detector: ViolaJones,
  { name, examples }: { name: ViewName; examples: readonly TrainingExample[] },
  scheme: Scheme,
  { levels: plans, ridge }: AamPreset,
): Generator<number, TrainedView> {
  const hidden = farSide(scheme, name);
  const labels = examples.map(({ label }) => label);
  const mesh = meshOf(inViewUnits(meanShapeOf(labels, scheme)), hidden);
  const levels: Level[] = [];
  let faces: EncodedExample[] = [];
  for (const plan of plans) {
    const training = trainLevel(context, mesh, examples, plan, ridge);
    let state = training.next();
    for (; !state.done; state = training.next()) yield levels.length;
    levels.push(state.value.level);
    ({ faces } = state.value);
  }
  const checked = subsample(faces, CHECKED_FACES);
  const { errors, levelErrors } = measureErrors(context, { ...mesh, levels }, checked);
  const profile: HaarScan = { cascade: 'profile', angle: 0, mirrored: name === 'right' };
  const placements = {
    frontal: placementFor(context, detector, checked, UPRIGHT),
    profile: placementFor(context, detector, checked, profile),
  };
  const portrait = trainDisplayTexture(context, mesh, faces);
  return {
    model: { ...mesh, hidden, levels, placements, errors, portrait },
    levelErrors: levelErrors.map((error) => error / normalisingLength(mesh.reference, scheme)),
  };
}
