import { join } from 'node:path';
import { readExamples } from '../scripts/default-model/examples.ts';
import { trainDefaultModel } from '../scripts/default-model/train-model.ts';
import { trainOptions, type TrainOptions } from '../src/contracts/models.ts';
import { UPRIGHT } from '../src/core/detection/viola-jones.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { FAILURE_NME } from '../src/core/metrics/scores.ts';
import { fitWithRestarts } from '../src/core/models/sdm/fit/initialisation.ts';
import type { SdmModel } from '../src/core/models/sdm/fit/model.ts';
import { SdmPredictor, type ScoredFit } from '../src/core/models/sdm/fit/predictor.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { normalisingLength } from '../src/core/shapes/normalising-length.ts';
import { frameInBox, type Placement } from '../src/core/shapes/placement.ts';
import { span, type Scheme } from '../src/core/shapes/scheme.ts';
import { pointMapping, schemeById } from '../src/core/shapes/schemes.ts';
import {
  boxCentre,
  distance,
  pointAt,
  selectPoints,
  type Box,
  type Shape,
} from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { runJob } from '../src/main/jobs/worker-process.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { auroc, calibrationError, type ScoredOutcome } from './calibration.ts';
import { scratchFolder } from './command.ts';
import { degradedCopies, type BoxedFace } from './degraded-copies.ts';
import { nmeOf } from './nme.ts';
import { labelledProfiles } from './pose.ts';
import { atLeast, mean, type BenchRow } from './row.ts';
import { readWild, wildFolder, type WildFace } from './wild.ts';

const POINTS = span(0, face49.pointCount - 1);

interface Scored {
  kind: string;
  nme: number;
  face: ScoredOutcome;
  points: ScoredOutcome[];
}

function isHard({ name }: { name: string }): boolean {
  return name.startsWith('afw_');
}

async function trainedOn(faces: string, training: WildFace[], options: TrainOptions): Promise<SdmModel> {
  using folder = scratchFolder();
  const out = join(folder.path, 'easy.model');
  const source = { kind: 'input' as const, total: training.length };
  const boxes = `${wildFolder(faces, 'train')}.boxes.csv`;
  await runJob('train', { source, boxes, options, out }, { input: [training.map(({ frame }) => frame)] });
  return openModel(out) as SdmModel;
}

function scored(kind: string, label: Shape, fit: ScoredFit, scheme: Scheme): Scored {
  const mapping = pointMapping(scheme, face49)!;
  const shape = selectPoints(fit.shape, mapping);
  const unit = normalisingLength(label, face49);
  const nme = nmeOf(label, shape, face49);
  const points = POINTS.map((point) => ({
    chance: fit.pointConfidence[mapping[point]!]!,
    happened: distance(pointAt(label, point), pointAt(shape, point)) <= FAILURE_NME * unit,
  }));
  return { kind, nme, face: { chance: fit.confidence, happened: nme <= FAILURE_NME }, points };
}

function percentRow(name: string, values: readonly (number | boolean)[]): BenchRow {
  return { name, value: 100 * mean(values.map(Number)), unit: '%' };
}

/** Fits the AFW faces and their hard copies from their boxes, and scores the 49 inner points. */
export async function* hardFaceRows(hard: WildFace[], model: SdmModel): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const [pyramid, predictor] = [new Pyramid(kernels), new SdmPredictor(kernels, model)];
  const { violaJones } = loadDetector(kernels);
  const fitted = (image: GreyImage, box: Box, placement: Placement): ScoredFit =>
    fitWithRestarts(predictor, unwarped(pyramid.load(image)), frameInBox(placement, box), 1);

  const results: Scored[] = [];
  const falseDetections: ScoredFit[] = [];
  for (const [index, { frame, label, box }] of hard.entries()) {
    const face: BoxedFace = { image: await readGrey(frame.media), label, box };
    for (const [kind, copy] of Object.entries({
      'as they are': face,
      ...(await degradedCopies(face, index)),
    }))
      results.push(
        scored(
          kind,
          copy.label,
          fitted(copy.image, copy.box, model.placements.supplied),
          schemeById(model.card.scheme),
        ),
      );
    // Upside down, whatever the detector finds is false. The face itself is left out, as a fit may turn to meet it.
    const inverted = { ...face.image, pixels: face.image.pixels.toReversed() };
    const middle = { x: inverted.width - boxCentre(box).x, y: inverted.height - boxCentre(box).y };
    const found = [...violaJones.detect(pyramid.load(inverted), UPRIGHT, { smallest: 0, largest: Infinity })];
    for (const one of found.filter((other) => distance(boxCentre(other.box), middle) > 0.2 * box.width))
      falseDetections.push(fitted(inverted, one.box, model.placements.detected));
  }

  yield percentRow(
    'NME, all kinds',
    results.map(({ nme }) => nme),
  );
  for (const [kind, group] of Map.groupBy(results, (result) => result.kind)) {
    yield percentRow(
      `NME, AFW faces ${kind}`,
      group.map(({ nme }) => nme),
    );
    yield percentRow(
      `over 8 % NME, AFW faces ${kind}`,
      group.map(({ face }) => !face.happened),
    );
  }
  const outcomes = { face: results.map(({ face }) => face), point: results.flatMap(({ points }) => points) };
  yield atLeast(`AUROC of a face's confidence`, auroc(outcomes.face), '', 0.95);
  yield { name: `AUROC of a point's confidence`, value: auroc(outcomes.point), unit: '' };
  for (const [subject, own] of Object.entries(outcomes))
    yield percentRow(`calibration error of a ${subject}'s confidence`, [calibrationError(own)]);
  yield percentRow(
    `of ${falseDetections.length} false detections, confidence below 0.5`,
    falseDetections.map(({ confidence }) => confidence < 0.5),
  );
}

/** The default model's recipe, and the preset `accurate` as its control, both trained without AFW. */
export async function* benchHardFaces(faces: string): AsyncGenerator<BenchRow> {
  const wild = await readWild(faces, 'train');
  const frontal = openModel('face68') as SdmModel;
  const examples = await readExamples(faces, labelledProfiles(faces), frontal.meanShape);
  const models = {
    accurate: await trainedOn(
      faces,
      wild.filter(({ frame }) => !isHard(frame)),
      trainOptions.parse({ scheme: face49.id, base: 'none' }),
    ),
    default: trainDefaultModel(
      examples.filter((example) => !isHard(example)),
      frontal,
    ),
  };
  for (const [name, model] of Object.entries(models))
    for await (const row of hardFaceRows(
      wild.filter(({ frame }) => isHard(frame)),
      model,
    ))
      yield { ...row, name: `${name}: ${row.name}` };
}
